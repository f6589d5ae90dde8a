"""One file for each explorer. What they take from the package, they take from here."""
# ruff: noqa: F401

from ... import examples, simulations
from ..._engine.inputs.options import require_number, require_option
from ..._engine.numbers.arithmetic import gaps, tidy, to_float
from ..._engine.running.resampling import cross_validate
from ..._engine.running.results import CrossValidation
from ..._engine.working.runs import working
from ...fold import Fold
from ...procedure import Comparison, compare, run
from ...steps.base import Fitted, Parameters, Step, Table
from ...steps.impute import Impute
from ...steps.pca import PCA
from ...steps.ridge import Ridge
from ...steps.scale import MinMax, Standardize
