"""Importing a file registers its kinds. To add a kind, write a file and name it here."""

from . import (  # noqa: F401
    assessment,
    blocks,
    chains,
    choosing,
    fit_count,
    imputation,
    labels,
    loadings,
    neighbours,
    odd_one_out,
    out_of_bag,
    pca,
    prcomp,
    resampling,
    ridge,
    scaling,
    schemes,
    shrinkage,
    splits,
    statements,
)
