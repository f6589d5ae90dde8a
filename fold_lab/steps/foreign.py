"""scikit-learn's transformers, models and pipelines, used as steps."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..intake import as_numbers
from ..table import Table
from .base import Fitted, Parameters, Step


def as_steps(steps: Any) -> tuple[Step, ...]:
    """A step, a pipeline or a list of them as a flat chain, with any model at its end."""
    items = list(_flattened(steps))
    chain: list[Step] = []
    for place, item in enumerate(items, start=1):
        last = place == len(items)
        if isinstance(item, type):
            raise ValueError(f"{item.__name__} is a class. Call it: {item.__name__}().")
        if not isinstance(item, Step):
            if not (hasattr(item, "fit") and hasattr(item, "get_params")):
                raise ValueError(f"{item!r} is not a step. Use fold_lab's or scikit-learn's.")
            item = Foreign(item, last)
        if item.is_model and not last:
            raise ValueError(f"{item!r} is a model, and steps follow it. Put the model last.")
        chain.append(item)
    return tuple(chain)


def _flattened(steps: Any) -> Iterator[Any]:
    if isinstance(steps, list | tuple):
        for item in steps:
            yield from _flattened(item)
    elif isinstance(getattr(steps, "steps", None), list):  # a Pipeline
        yield from _flattened([s for _, s in steps.steps if s not in (None, "passthrough")])
    else:
        yield steps


class Foreign(Step):
    """A scikit-learn object, cloned for each fit so that no fold can learn from another."""

    needs_numbers = False

    def __init__(self, estimator: Any, last: bool) -> None:
        from sklearn.base import is_classifier, is_regressor

        self.estimator = estimator
        self.is_model = not hasattr(estimator, "transform") or (
            last and (is_classifier(estimator) or is_regressor(estimator))
        )
        if self.is_model and not hasattr(estimator, "predict"):
            raise ValueError(
                f"{estimator!r} can neither transform nor predict new rows, so it cannot be "
                "applied to held-out ones. Use a step that can."
            )
        self.classifies = self.is_model and is_classifier(estimator)

    def __repr__(self) -> str:
        return " ".join(repr(self.estimator).split())

    @property
    def can_be_exact(self) -> bool:
        return False

    @property
    def can_batch(self) -> bool:
        return False

    def fit_table(self, table: Table) -> Fitted:
        estimator = self._clone()
        self._call(estimator.fit, table, table.y)
        return Fitted(self, table.columns, _learned(estimator), state=estimator)

    def fit_apply(self, table: Table) -> tuple[Fitted, Table]:
        estimator = self._clone()
        if not hasattr(estimator, "fit_transform"):
            return super().fit_apply(table)
        # Not fit and then transform: TargetEncoder, for one, treats its own rows differently.
        x = self._call(estimator.fit_transform, table, table.y)
        fitted = Fitted(self, table.columns, _learned(estimator), state=estimator)
        return fitted, _output(x, estimator, table)

    def apply(self, fitted: Fitted, table: Table) -> Table:
        if fitted.state is None:
            raise ValueError("Cross-validation keeps only this step's parameters. Use run or fit.")
        if self.is_model:
            predictions = np.ravel(self._call(fitted.state.predict, table))
            if predictions.dtype == object:
                predictions = predictions.astype(str)
            return table._replace(x=predictions, columns=("prediction",))
        return _output(self._call(fitted.state.transform, table), fitted.state, table)

    def _clone(self) -> Any:
        from sklearn.base import clone

        return clone(self.estimator)

    def _call(self, method: Any, table: Table, *rest: Any) -> Any:
        x = table.x
        if x.ndim > 2:
            raise ValueError(f"{self!r} takes one data set at a time. Use cross_validate.")
        if table.has_names and not table.foreign:
            import pandas as pd

            x = pd.DataFrame(x, columns=list(table.columns))
        try:
            return method(x, *rest)
        except ValueError as error:
            if "could not convert string" in str(error):
                as_numbers(table)  # raises an error that names the column
            if "contains NaN" in str(error):
                table = as_numbers(table)
                raise ValueError(
                    f"{table.name(np.isnan(table.x))} has a gap, which {self!r} cannot take. "
                    "Put Impute() before it."
                ) from error
            raise


def _output(x: Any, estimator: Any, table: Table) -> Table:
    columns: Any = range(x.shape[1])
    if hasattr(x, "iloc"):
        columns = tuple(x.columns)
    elif table.has_names:
        try:
            columns = tuple(estimator.get_feature_names_out(list(table.columns)))
        except (AttributeError, ValueError):  # not every transformer can name what it makes
            columns = range(x.shape[1])
    x = x.tocsr() if hasattr(x, "tocsr") else x
    return Table(x, columns, table.y, table.groups, foreign=True)


def _learned(estimator: Any) -> Parameters:
    """Its public fitted numbers, such as `mean_`; not the training rows that some models store."""
    stored_rows = ("support_vectors_", "X_fit_", "X_train_", "y_train_", "embedding_")
    bookkeeping = ("n_features_in_", "n_samples_seen_", "n_samples_fit_", "n_samples_", "n_iter_")
    return {
        name: value
        for name, value in vars(estimator).items()
        if name.endswith("_") and not name.startswith("_") and name not in stored_rows + bookkeeping
        if isinstance(value, np.ndarray | np.number | float)
        and np.asarray(value).dtype.kind in "biuf"
    }
