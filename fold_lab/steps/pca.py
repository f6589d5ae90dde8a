"""PCA learns a centre, and the directions in which the rows spread most."""

from dataclasses import dataclass

from .._engine.inputs.options import require_count, require_option
from .._engine.numbers.eigen import NARROW, principal_axes, principal_axes_of_wide
from .._engine.numbers.linear import is_wide, times, transposed
from ..summaries import as_row, covariance, divisor, mean
from .base import Array, Columns, Fitted, Parameters, Step, Table


@dataclass(frozen=True)
class PCA(Step):
    """Scores on the first k principal components.

    A component's direction (its loadings) is an eigenvector of the covariance matrix, and its
    variance is the eigenvalue. A row's score is how far it lies along that direction.

    >>> pca = fl.PCA(1).fit([[-3, -4], [3, 4]])
    >>> pca.directions.tolist(), pca.apply([[5, 0]]).tolist()
    ([[3/5, 4/5]], [[3]])
    """

    k: int = 1
    ddof: int = 0

    def learn(self, table: Table) -> Parameters:
        x, centre = table.x, mean(table.x)
        if is_wide(x, beyond=NARROW):  # the same axes, without a huge covariance matrix
            axes = principal_axes_of_wide(x, centre, divisor(table.row_count, self.ddof), self.k)
        else:
            axes = principal_axes(covariance(x, centre, self.ddof), self.k, x, centre)
        return {
            "centre": centre,
            "variances": axes.variances,
            "explained": axes.variances / axes.total_variance,
            "directions": axes.directions,
            **axes.details,  # the covariance matrix itself, and whether any variances tie
        }

    def transform(self, x: Array, fitted: Fitted) -> Array:
        loadings = transposed(fitted.directions)  # a column for each component
        return times(x - as_row(fitted.centre), loadings)

    def output_columns(self, fitted: Fitted) -> Columns:
        return tuple(f"PC{i + 1}" for i in range(self.k))

    def __post_init__(self) -> None:
        require_count("k", self.k)
        require_option("ddof", self.ddof, (0, 1))
