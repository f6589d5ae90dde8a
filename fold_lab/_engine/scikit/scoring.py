"""scikit-learn's scorers, on a fold's fitted steps."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn import config_context, metrics
from sklearn.base import BaseEstimator, RegressorMixin, is_regressor
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.pipeline import Pipeline, make_pipeline

from ..fitting.fitted import Fitted
from ..inputs.table import Table
from ..numbers.arithmetic import Array, to_float
from .foreign import Foreign, container
from .nesting import is_pipeline

# These metrics score each column on its own, so one call serves all the folds of one size.
BY_COLUMN = {
    "r2": metrics.r2_score,
    "neg_mean_squared_error": metrics.mean_squared_error,
    "neg_root_mean_squared_error": metrics.root_mean_squared_error,
    "neg_mean_absolute_error": metrics.mean_absolute_error,
}


class OurStep(RegressorMixin, BaseEstimator):
    """A fitted step of ours, dressed as one of scikit-learn's."""

    def __init__(self, fitted: Fitted) -> None:
        self.fitted = fitted

    def fit(self, X: Any, y: Any = None) -> "OurStep":
        return self

    def transform(self, X: Any) -> Any:
        return to_float(self.fitted.apply(X))

    def predict(self, X: Any) -> Any:
        return self.transform(X)

    def __sklearn_is_fitted__(self) -> bool:
        return True


class Predicted(RegressorMixin, BaseEstimator):
    """A model whose work is done: it is handed its own predictions as X."""

    def predict(self, X: Any) -> Any:
        return X


class Scorer:
    def __init__(self, scoring: Any, steps: Any) -> None:
        if not (scoring in get_scorer_names() if isinstance(scoring, str) else callable(scoring)):
            raise ValueError(
                f'scoring is {scoring!r}. Use one of scikit-learn\'s names, such as "roc_auc" or '
                '"neg_log_loss" (sklearn.metrics.get_scorer_names() lists them), or one scorer.'
            )
        if getattr(scoring, "__module__", "").startswith("sklearn.") and not _is_stock(scoring):
            raise ValueError("scoring is a metric. Pass its name, or make_scorer(metric).")
        self.scorer = get_scorer(scoring)
        self.name = scoring if isinstance(scoring, str) else "score"
        self.is_stock = _is_stock(self.scorer)
        self.step_names = [name for name, _ in steps.steps] if is_pipeline(steps) else []

    def __call__(
        self, fits: Sequence[Fitted], raw: Table, model: Fitted, rows: Table, predictions: Array
    ) -> float:
        """`raw` is the held-out rows as they came, and `rows` is what the model was given."""
        estimator = _as_estimator(model)
        if self.is_stock and is_regressor(estimator):
            estimator, rows = Predicted(), rows.changed(x=to_float(predictions), foreign=True)
        # A stock scorer only asks for predictions. One's own may read the raw rows, or any step.
        if (len(fits) > 1 or self.step_names) and not self.is_stock:
            if any(fitted.second_fit for fitted in fits):
                raise ValueError('fit_on="each" needs a scorer\'s name, or one from make_scorer.')
            estimator, rows = self._pipeline([_as_estimator(fitted) for fitted in fits]), raw
        rows = rows.in_floats()
        weights = {} if raw.weights is None else {"sample_weight": to_float(raw.weights)}
        y = rows.y if rows.given_y is None else rows.given_y
        try:
            return float(self.scorer(estimator, container(rows), y, **weights))
        except TypeError as error:
            if "sample_weight" not in str(error):
                raise
            raise ValueError(
                "This scorer cannot take sample_weight. Use one that can, or give your own "
                "function a sample_weight argument."
            ) from error
        except AttributeError as error:
            if not self.is_stock:
                raise
            raise ValueError(
                f"{self.scorer!r} cannot score {model.step!r}, which gives no probabilities. Use a "
                "classifier that does, or a score of predictions such as accuracy."
            ) from error

    def takes_folds_together(self, table: Table) -> bool:
        return self.name in BY_COLUMN and table.weights is None and not table.exact

    def of_predictions(self, made: Array, table: Table, held_out: list[Array]) -> Array:
        """Each fold's score, from the predictions of all folds. An error goes unexplained here."""
        assert table.y is not None
        sizes = np.array([len(rows) for rows in held_out])
        with config_context(skip_parameter_validation=True):
            if self.takes_folds_together(table):
                return self._folds_as_columns(table.y[np.concatenate(held_out)], made, sizes)
            scores, by_fold = [], np.split(made, sizes.cumsum()[:-1])
            for rows, predictions in zip(held_out, by_fold, strict=True):
                weights = {} if table.weights is None else {"sample_weight": table.weights[rows]}
                try:
                    scores.append(self.scorer(Predicted(), predictions, table.y[rows], **weights))
                except (TypeError, AttributeError) as error:
                    raise ValueError(error) from error
        return np.array(scores, dtype=float)

    def _folds_as_columns(self, y: Array, made: Array, sizes: Array) -> Array:
        scores = np.empty(len(sizes))
        for size in set(sizes.tolist()):
            folds = sizes == size
            columns = (values[folds.repeat(sizes)].reshape(-1, size).T for values in (y, made))
            scores[folds] = BY_COLUMN[self.name](*columns, multioutput="raw_values")
        return -scores if self.name.startswith("neg_") else scores

    def _pipeline(self, parts: list[Any]) -> Pipeline:
        if len(self.step_names) == len(parts):
            return Pipeline(list(zip(self.step_names, parts, strict=True)))
        return make_pipeline(*parts)


def _is_stock(scorer: Any) -> bool:
    return hasattr(scorer, "set_score_request")


def _as_estimator(fitted: Fitted) -> Any:
    if isinstance(fitted.step, Foreign):
        return "passthrough" if fitted.step.is_sampler else fitted.state
    return OurStep(fitted)
