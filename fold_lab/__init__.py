"""Preprocessing belongs inside the resampling fold.

The package is part of the lesson. Read it in this order:

    fold.py                 training rows and held-out rows
    steps/base.py           what a step is, and how to write your own
    steps/impute.py, scale.py, ridge.py, pca.py, with summaries.py
    procedure.py            the rule, and the leak
    loop.py                 the K-fold loop
    tuning.py               choosing, inside the fold

`_engine` is the machinery that makes these exact, fast and safe.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import sympy  # it loads sooner here than at the end of a long chain of imports

from . import datasets, examples
from ._engine.inputs.forward import forward_in_time
from ._engine.measuring.leak import measure_leak
from ._engine.running.resampling import cross_validate
from ._engine.working import tables  # it teaches results to display
from ._engine.working.runs import working
from .fold import Fold
from .procedure import compare, run
from .steps.base import Step
from .steps.blocks import BlockWeights
from .steps.group_mean import GroupMean
from .steps.impute import Impute
from .steps.log import Log
from .steps.pca import PCA
from .steps.reference import Reference
from .steps.ridge import Ridge
from .steps.scale import MinMax, Standardize
from .steps.select import BestPredictors
from .steps.winsorize import Winsorize
from .tuning import Tune

if TYPE_CHECKING:
    from .auditing.api import assert_no_leak, audit, check_split

_AUDITS = ("assert_no_leak", "audit", "check_split")
__all__ = [name for name, x in dict(vars()).items() if "fold_lab" in getattr(x, "__module__", "")]
__all__ += ["datasets", "examples", *_AUDITS]


def __getattr__(name: str) -> Any:
    """What is built on the package loads on first use."""
    if name in _AUDITS:
        return getattr(import_module(f"{__name__}.auditing.api"), name)
    if name in ("explore", "practice", "simulations"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module 'fold_lab' has no attribute {name!r}")
