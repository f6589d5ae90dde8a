"""scikit-learn's scorers, on a fold's fitted steps."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn import config_context, metrics
from sklearn.base import BaseEstimator, RegressorMixin, is_regressor
from sklearn.pipeline import Pipeline, make_pipeline

from ..fitting.fitted import Fitted, apply_in_turn
from ..fitting.foreign import Foreign, container
from ..fitting.nesting import is_pipeline, routed
from ..fitting.records import Turn
from ..inputs.table import Table
from ..numbers.arithmetic import Array, to_float

# These metrics score each column on its own, so one call serves all the folds of one size.
BY_COLUMN = {
    "r2": metrics.r2_score,
    "neg_mean_squared_error": metrics.mean_squared_error,
    "neg_root_mean_squared_error": metrics.root_mean_squared_error,
    "neg_mean_absolute_error": metrics.mean_absolute_error,
}


class OurStep(RegressorMixin, BaseEstimator):
    """A fitted step of ours, dressed as one of scikit-learn's. With None, it is a model whose work
    is done, and which is handed its own predictions as X."""

    def __init__(self, fitted: Fitted | None) -> None:
        self.fitted = fitted

    def fit(self, X: Any, y: Any = None) -> "OurStep":
        return self

    def transform(self, X: Any) -> Any:
        rows = self.fitted.apply(X) if self.fitted else X
        return to_float(rows) if self.fitted and self.fitted.exact else rows

    predict = transform

    def __sklearn_is_fitted__(self) -> bool:
        return True


class Scorer:
    def __init__(self, scoring: Any, steps: Any) -> None:
        if not (callable(scoring) or str(scoring) in metrics.get_scorer_names()):
            raise ValueError(f'scoring is {scoring!r}. Use one scorer, or a name like "roc_auc".')
        self.scorer = metrics.check_scoring(scoring=scoring)
        self.is_stock, self.may_decline = _is_stock(self.scorer), _is_stock(scoring)
        self.name = scoring if isinstance(scoring, str) else _name(scoring)
        self.metric: Any = BY_COLUMN.get(scoring) if isinstance(scoring, str) else None
        self.step_names = [name for name, _ in steps.steps] if is_pipeline(steps) else []

    def __call__(self, turn: Turn, done: Sequence[Fitted], raw: Table) -> float:
        """`done` was fitted before the split, and `raw` is the held-out rows as they came."""
        fits, rows = turn.fits, turn.valid
        while isinstance(fits[-1].state, tuple):  # Tune gives way to its winner
            winner, fits = fits[-1].state, [*fits[:-1], *fits[-1].state]
            rows = apply_in_turn(winner[:-1], rows)
        model, fits = fits[-1], [*done, *fits]
        estimator = _as_estimator(model)
        if self.is_stock and is_regressor(estimator):
            made = to_float(np.asarray(turn.predictions))
            estimator, rows = OurStep(None), rows.changed(x=made, foreign=True)
        # A stock scorer only asks for predictions. One's own may read the raw rows, or any step.
        if (len(fits) > 1 or self.step_names) and not self.is_stock:
            if any(fitted.second_fit for fitted in fits):
                raise ValueError('fit_on="each" needs a scorer\'s name, or one from make_scorer.')
            estimator, rows = self._pipeline([_as_estimator(fitted) for fitted in fits]), raw
        rows = rows.in_floats()
        y = rows.y if rows.given_y is None else rows.given_y
        try:
            return self._defined(self.scorer(estimator, container(rows), y, **self._weights(raw)))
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

    def of_bundle(self, turn: Turn) -> Array:
        y, predictions = np.broadcast_arrays(np.asarray(turn.valid.y), np.asarray(turn.predictions))
        columns = (values.reshape(-1, y.shape[-1]).T for values in (y, predictions))
        with config_context(skip_parameter_validation=True):
            scores = self._defined(self.metric(*columns, multioutput="raw_values"))
        return (-scores if self.name.startswith("neg_") else scores).reshape(y.shape[:-1])

    def _defined(self, scores: Any) -> Any:
        if not np.isfinite(scores := np.float64(scores)).all():
            raise ValueError(
                f"{self.name} is undefined on this fold, which may hold one row, or one class. Use "
                "fewer, larger folds (a count as cv stratifies), or a score that one row can have."
            )
        return scores

    def _weights(self, rows: Table) -> dict[str, Any]:
        if rows.weights is None:
            return {}
        weights = to_float(rows.weights)
        requested = routed(self.scorer, "score", weights) if self.may_decline else None
        return {"sample_weight": weights} if requested is None else requested

    def _pipeline(self, parts: list[Any]) -> Pipeline:
        if len(self.step_names) == len(parts):
            return Pipeline(list(zip(self.step_names, parts, strict=True)))
        return make_pipeline(*parts)


def _name(scorer: Any) -> str:
    """As scikit-learn would name it, with "neg_" for a loss whose sign it has turned."""
    if made := re.match(r"make_scorer\((\w+)(, greater_is_better=False)?", repr(scorer)):
        return f"neg_{made[1]}" if made[2] else made[1]
    name = getattr(scorer, "__name__", "")
    return name if name.isidentifier() else "score"


def _is_stock(scorer: Any) -> bool:
    return hasattr(scorer, "set_score_request")


def _as_estimator(fitted: Fitted) -> Any:
    if isinstance(fitted.step, Foreign):
        return "passthrough" if fitted.step.is_sampler else fitted.state
    return OurStep(fitted)
