"""A transformer, sampler or model of scikit-learn's kind, used as a step."""

import re
from contextlib import suppress
from copy import deepcopy
from itertools import compress
from typing import Any

import numpy as np

from ..inputs.frames import as_column, as_pandas, copy_of, shape_of
from ..inputs.intake import as_numbers, columns_of, with_response
from ..inputs.splits import numpy_seeded
from ..inputs.table import VALIDATION, Columns, Table, first_flagged
from . import nesting
from .fitted import Fitted, Parameters, Wrapper

STORED_ROWS = {"support_vectors_", "X_fit_", "X_train_", "y_train_", "embedding_"}
NOT_PARAMETERS = STORED_ROWS | {"n_samples_seen_", "n_iter_", "refit_time_", "best_index_"}


class Foreign(Wrapper):
    """Each fit is made on a fresh copy, so that no fold can learn from another."""

    can_be_exact = False
    settings_checked = False  # by a first fit, so that later ones need not check them again

    def __init__(self, estimator: Any, last: bool) -> None:
        from sklearn.base import clone, is_classifier, is_regressor

        try:
            self.estimator = clone(estimator)
        except TypeError as error:
            raise ValueError(
                f"{estimator!r} cannot be copied. If it holds a fold_lab step, list that beside it "
                "and not inside it."
            ) from error
        self.is_sampler = hasattr(estimator, "fit_resample") and not hasattr(estimator, "predict")
        transforms = self.is_sampler or hasattr(estimator, "transform")
        predicts = last and (is_classifier(estimator) or is_regressor(estimator))
        self.is_model = predicts or not transforms
        self.classifies = predicts and is_classifier(estimator)
        self.runs_own_code = not self.is_sampler and nesting.holds_own_code(self.estimator)
        if not (predicts or transforms or hasattr(estimator, "predict")):
            raise ValueError(
                f"{self!r} can neither transform nor predict new rows, so it cannot be "
                "applied to held-out ones. Use a step that can."
            )

    def __repr__(self) -> str:
        return " ".join(repr(self.estimator).split())

    def taken_apart(self, alone: bool) -> list["Foreign"]:
        """This model as preprocessing and a plain model, or a refusal if that cannot be done."""
        from sklearn.feature_selection import RFE

        if isinstance(self.estimator, RFE):  # it selects columns, then fits its estimator on them
            model = Foreign(self.estimator.estimator, last=True)
            return [Foreign(self.estimator, last=False), *model.taken_apart(alone=False)]
        name, hidden = type(self.estimator).__name__, nesting.hidden_preprocessing(self.estimator)
        if hidden is not None:
            raise ValueError(
                f"{name} fits its preprocessing ({type(hidden).__name__}) out of our reach, so it "
                "can only be run fold-locally. List that as a step before a plain model; for a "
                "search, use Tune."
            )
        projects = "cross_decomposition" in type(self.estimator).__module__
        if alone and (projects or getattr(self.estimator, "transformer", None) is not None):
            raise ValueError(
                f"{name} fits its transformation along with the model, out of our reach, and no "
                "step comes before it. So there is nothing to fit before the split."
            )
        return [self]

    def fit_table(self, table: Table) -> Fitted:
        if self.is_model and not self.classifies and table.has_text_labels:
            raise ValueError(
                f"The response holds text, which {self!r} cannot predict. Use a classifier."
            )
        estimator = self._fresh(table)
        self._call(estimator.fit, table, _response(table), **self._weights("fit", table))
        return self._fitted(estimator, table)

    def fit_and_transform(self, table: Table) -> tuple[Fitted, Table]:
        if self.is_sampler:
            return self._resampled(table)
        if not hasattr(self.estimator, "fit_transform") or nesting.is_frozen(self.estimator):
            return super().fit_and_transform(table)
        # Not fit and then transform: TargetEncoder, for one, treats its own rows differently.
        estimator = self._fresh(table)
        weights = self._weights("fit_transform", table)
        x = self._call(estimator.fit_transform, table, _response(table), **weights)
        return self._fitted(estimator, table), _output(x, estimator, table)

    def transform_table(self, fitted: Fitted, table: Table) -> Table:
        if self.is_sampler:  # held-out rows are never resampled
            return table
        if fitted.state is None:
            raise ValueError("Cross-validation keeps only this step's parameters. Use run or fit.")
        if not self.is_model:
            return _output(self._call(fitted.state.transform, table), fitted.state, table)
        predictions = np.ravel(self._call(fitted.state.predict, table))
        if predictions.dtype == object:
            predictions = np.array(predictions.tolist())
        if predictions.dtype.kind == "f" and np.isnan(predictions).any():
            raise ValueError(f"{self!r} predicted NaN. Check what the steps before it give it.")
        return table.changed(x=predictions)

    def _resampled(self, table: Table) -> tuple[Fitted, Table]:
        if table.source == VALIDATION:
            return Fitted(self, table.columns, {}, "no rows"), table
        sampler = self._fresh(table)
        x, y = self._call(sampler.fit_resample, table, _response(table))
        fitted = Fitted(self, table.columns, {}, table.source, state=sampler)
        resampled = table.changed(x=x, foreign=True)
        if hasattr(sampler, "sample_indices_"):
            copied = table.take(sampler.sample_indices_)
            resampled = resampled.changed(weights=copied.weights, groups=copied.groups)
        elif table.weights is not None:
            raise ValueError(
                f"{self!r} makes new rows, which have no sample_weight. Leave the weights out, or "
                "use a sampler that copies rows, such as RandomOverSampler."
            )
        elif table.groups is not None:
            resampled = resampled.changed(groups=np.full(resampled.row_count, np.nan))
        return fitted, with_response(resampled, y, "y", keep_given=True)

    def _weights(self, method: str, table: Table) -> dict[str, Any]:
        if table.weights is None:
            return {}
        weights = table.weights.copy()
        if (requested := nesting.routed(self.estimator, method, weights)) is not None:
            return requested
        return {nesting.weight_keyword(self.estimator): weights} if self.is_model else {}

    def _fresh(self, table: Table) -> Any:
        estimator = deepcopy(self.estimator)
        for part, _ in nesting.family(estimator) if table.is_seeded else ():
            if getattr(part, "random_state", 0) is None:
                part.random_state = 0  # numpy's own seed would not reach another process
        if table.groups is not None:
            nesting.bind_groups(estimator, table)
        return estimator

    def _fitted(self, estimator: Any, table: Table) -> Fitted:
        self.settings_checked = True
        source = "rows given beforehand" if nesting.is_frozen(estimator) else table.source
        return Fitted(self, table.columns, _learned(estimator), source, state=estimator)

    def _call(self, method: Any, table: Table, *rest: Any, **options: Any) -> Any:
        if table.is_batch:
            raise ValueError(f"{self!r} takes one data set at a time. Use cross_validate.")
        from sklearn import config_context

        x, may_be_random = container(table), bool(rest) or self.runs_own_code  # a fit, given y
        try:
            with (
                config_context(skip_parameter_validation=self.settings_checked or None),
                numpy_seeded(table.is_seeded and may_be_random),
            ):
                return method(copy_of(x), *rest, **options)  # a transformer may work in place
        except Exception as error:
            # Some steps want a flat column and some a table; some know no frame but pandas.
            if (plainer := as_column(as_pandas(x))) is not x:
                return self._call(method, table.changed(x=plainer), *rest, **options)
            if options and re.search("routing|unexpected keyword|not support sample", str(error)):
                cure = "Use a model that can, or leave it out."
                raise ValueError(f"{self!r} cannot take sample_weight. {cure}") from error
            if re.search("could not convert|could not be promoted|Timestamp", str(error)):
                as_numbers(table)  # raises an error that names the column
            if "X contains NaN" in str(error):
                column = first_flagged(table.columns, np.isnan(as_numbers(table).x))
                raise ValueError(
                    f"{column} has a gap, which {self!r} cannot take. Put fl.Impute() or "
                    "SimpleImputer() before it."
                ) from error
            raise


def container(table: Table) -> Any:
    """The rows as scikit-learn should get them. Our own steps' output keeps its column names."""
    if table.foreign or not table.has_names:
        return table.x
    import pandas as pd

    index = table.given_y.index if hasattr(table.given_y, "iloc") else None
    return pd.DataFrame(table.x, index, list(table.columns), copy=False)


def _response(table: Table) -> Any:
    return copy_of(table.y if table.given_y is None else table.given_y)


def _output(x: Any, estimator: Any, table: Table) -> Table:
    x = x[0] if isinstance(x, tuple) else x  # PLS gives scores for y as well
    x = x.tocsr() if hasattr(x, "tocsr") else x
    if shape_of(x)[0] != table.row_count:
        raise ValueError(
            f"{estimator!r} returned {shape_of(x)[0]} rows for {table.row_count}, so they no "
            "longer match y. Drop rows beforehand, or in an imbalanced-learn FunctionSampler."
        )
    return table.changed(x=x, columns=_output_columns(x, estimator, table), foreign=True)


def _output_columns(x: Any, estimator: Any, table: Table) -> Columns:
    if hasattr(x, "columns"):
        return tuple(x.columns)
    if hasattr(estimator, "get_support"):  # a selector: the survivors keep their names or numbers
        return tuple(compress(table.columns, estimator.get_support()))
    if table.has_names:
        with suppress(AttributeError, ValueError):  # not every transformer can name what it makes
            return tuple(estimator.get_feature_names_out(list(table.columns)))
    return columns_of(x, "its output")


def _learned(estimator: Any) -> Parameters:
    """Its public fitted numbers, such as `mean_`; not the training rows that some models store."""
    numbers: Parameters = {
        name: value
        for name, value in vars(estimator).items()
        if name.endswith("_") and not name.startswith("_") and name not in NOT_PARAMETERS
        if isinstance(value, np.ndarray | np.number | float)
        and np.asarray(value).dtype.kind in "biuf"
    }
    if hasattr(estimator, "best_params_"):
        numbers["chosen"] = estimator.best_params_
    return numbers
