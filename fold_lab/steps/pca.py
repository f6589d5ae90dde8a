"""PCA learns a centre, and the directions in which the rows spread most."""

from dataclasses import dataclass

from .._engine.inputs.options import require_count, require_option
from .._engine.numbers.eigen import principal_axes
from .._engine.numbers.linear import times
from ..summaries import as_row, covariance, mean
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
        centre = mean(table.x)
        axes = principal_axes(covariance(table.x, centre, self.ddof), self.k)
        return {
            "centre": centre,
            "variances": axes.variances,
            "explained": axes.variances / axes.total_variance,
            "directions": axes.directions,
            **axes.details,  # the covariance matrix itself, and whether any variances tie
        }

    def transform(self, x: Array, fitted: Fitted) -> Array:
        loadings = fitted.directions.mT  # transposed: a column for each component
        return times(x - as_row(fitted.centre), loadings)

    def output_columns(self, fitted: Fitted) -> Columns:
        return tuple(f"PC{i + 1}" for i in range(self.k))

    def __post_init__(self) -> None:
        require_count("k", self.k)
        require_option("ddof", self.ddof, (0, 1))
