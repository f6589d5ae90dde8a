"""Preprocessing belongs inside the resampling fold."""

from . import datasets, examples
from .auditing.api import assert_no_leak, audit, check_split
from .fold import Fold
from .procedure import compare, run
from .resampling import cross_validate
from .show import audit as _audit  # noqa: F401  (teaches the reports to display themselves)
from .show import tables as tables  # teaches the results to display themselves
from .show.working import working
from .steps.base import Step
from .steps.blocks import BlockWeights
from .steps.impute import Impute
from .steps.log import Log
from .steps.pca import PCA
from .steps.reference import Reference
from .steps.ridge import Ridge
from .steps.scale import MinMax, Standardize
from .steps.winsorize import Winsorize
from .tuning import Tune

__all__ = [
    "PCA",
    "BlockWeights",
    "Fold",
    "Impute",
    "Log",
    "MinMax",
    "Reference",
    "Ridge",
    "Standardize",
    "Step",
    "Tune",
    "Winsorize",
    "assert_no_leak",
    "audit",
    "check_split",
    "compare",
    "cross_validate",
    "datasets",
    "examples",
    "run",
    "working",
]
