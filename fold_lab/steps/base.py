"""A step learns parameters from some rows, and then uses them to transform any rows."""

from typing import Any

from .._engine.fitting.fitted import AnyStep, Fitted, Parameters, fit_rows
from .._engine.inputs.table import Columns, Table
from .._engine.numbers.arithmetic import Array


class Step(AnyStep):
    """To make a step of your own, write `learn` and `transform`. It need not know about folds.

    >>> from fold_lab.summaries import as_row, mean
    >>> class Centre(Step):
    ...     def learn(self, table):
    ...         return {"mean": mean(table.x)}
    ...
    ...     def transform(self, x, fitted):
    ...         return x - as_row(fitted.mean)
    >>> fl.run([Centre()], fl.Fold(train=[2, 4], valid=[9])).valid.tolist()
    [[6]]

    A model is a step too. This one predicts the mean response of the training rows.

    >>> class MeanModel(Step):
    ...     is_model = True
    ...
    ...     def learn(self, table):
    ...         return {"level": mean(table.y)}
    ...
    ...     def transform(self, x, fitted):
    ...         return [fitted.level for row in x]
    >>> fl.cross_validate([MeanModel()], X=[1, 2, 3], y=[0, 3, 6], cv=3, exact=True).error
    27/2
    """

    is_model = False  # a model comes last, and its `transform` gives one prediction for each row
    takes_gaps = False  # may x have missing values?
    fills_gaps = False  # does `transform` leave none?
    takes_weights = False  # for a model: does `learn` use table.weights?
    is_fixed: Any = False  # are the parameters the same, whatever the rows?

    def learn(self, table: Table) -> Parameters:
        """The parameters, by name. `table.x` holds the predictors, and `table.y` the response."""
        raise NotImplementedError(f"{type(self).__name__} needs a method learn(self, table).")

    def transform(self, x: Array, fitted: Fitted) -> Array:
        """The rows x, transformed. A parameter named "mean" is here as `fitted.mean`."""
        raise NotImplementedError(f"{type(self).__name__} needs transform(self, x, fitted).")

    def output_columns(self, fitted: Fitted) -> Columns:
        """The names of the columns that `transform` makes."""
        return fitted.columns

    def fit(self, rows: Any, y: Any = None, exact: bool = True) -> Fitted:
        """Learn from these rows. The result can be applied to others.

        >>> fl.Impute().fit([2, 4, None]).apply([100, None]).tolist()
        [[100], [3]]
        """
        return fit_rows(self, rows, y, exact)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
