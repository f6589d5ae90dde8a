"""Importing a file registers its kinds. To add a kind, write a file and name it here."""

from . import (  # noqa: F401
    blocks,
    chains,
    fit_count,
    imputation,
    leak_spotting,
    neighbours,
    pca,
    resampling,
    ridge,
    scaling,
    statements,
)
