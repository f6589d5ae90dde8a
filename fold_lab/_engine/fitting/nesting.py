"""The estimators inside an estimator: their inner loops, their preprocessing, their weights."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ..inputs.splits import make_splits
from ..inputs.table import Table

# These hand every row, in order, to the estimators inside them.
KEEP_THE_ROWS = {
    "ColumnTransformer",
    "FeatureUnion",
    "OneVsRestClassifier",
    "Pipeline",
    "RFE",
    "SelectFromModel",
    "TransformedTargetRegressor",
    "VotingClassifier",
    "VotingRegressor",
}


def is_pipeline(estimator: Any) -> bool:
    """A subclass may work in its own way, so it stays in one piece."""
    kind = type(estimator)
    return kind.__name__ == "Pipeline" and kind.__module__.startswith(("sklearn", "imblearn"))


def is_frozen(estimator: Any) -> bool:
    return type(estimator).__name__ == "FrozenEstimator"


def takes_a_square(estimator: Any) -> bool:
    """A precomputed kernel or distance matrix, whose columns are rows too."""
    from sklearn.utils import get_tags

    return hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).input_tags.pairwise


def family(value: Any, *parents: Any) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    """Each estimator that will be fitted, and those that it lies inside."""
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from family(item, *parents)
    elif hasattr(value, "get_params") and not isinstance(value, type) and not is_frozen(value):
        yield value, parents
        yield from family(value.get_params(deep=False), *parents, value)


def holds_own_code(estimator: Any) -> bool:
    """scikit-learn's own estimators transform and predict each row by itself."""
    return any(
        not type(part).__module__.startswith(("sklearn.", "imblearn."))
        or type(part).__name__ in ("FunctionTransformer", "FrozenEstimator")
        for part in (estimator, *(part for part, _ in family(estimator)))
    )


def hidden_preprocessing(model: Any) -> Any:
    """A transformer, selector or sampler inside this model, or None."""
    from sklearn.feature_selection import SelectorMixin

    for part, parents in family(model):
        transforms = hasattr(part, "transform") and not hasattr(part, "predict") and parents
        in_pipeline = parents and any(part is s for _, s in getattr(parents[-1], "steps", [])[:-1])
        of_response = any(is_for_y(inner, outer) for outer, inner in pairwise([*parents, part]))
        if (transforms or in_pipeline or isinstance(part, SelectorMixin)) and not of_response:
            return part
    return None


def is_for_y(inner: Any, outer: Any) -> bool:
    return type(outer).__name__ == "TransformedTargetRegressor" and inner is outer.transformer


def bind_groups(estimator: Any, table: Table) -> None:
    """Make every inner loop keep each group on one side. Changes the estimator."""
    from sklearn.base import is_classifier
    from sklearn.linear_model import RidgeCV

    for part, _ in list(family(estimator)):
        if type(part).__name__ == "StackingRegressor" and part.final_estimator is None:
            part.final_estimator = RidgeCV()  # its default, which has a loop of its own
    for part, parents in list(family(estimator)):
        cv = part.get_params(deep=False).get("cv", "prefit")
        if isinstance(cv, str):
            continue
        _require_every_row(part, parents)
        if cv is None and type(part).__name__ in ("RidgeCV", "RidgeClassifierCV"):
            cv, part.store_cv_results = "loo", False
            if not is_classifier(part):  # given folds, RidgeCV would rank by R² instead
                part.scoring = part.scoring or "neg_mean_squared_error"
        stratify = any(is_classifier(inner) for inner, _ in family(part) if hasattr(inner, "fit"))
        try:
            splits = make_splits(cv, table, stratify)
        except ValueError as error:
            raise ValueError(f"In the inner loop of {type(part).__name__}: {error}") from error
        part.cv = [(split.train, split.valid) for split in splits]


def _require_every_row(part: Any, parents: tuple[Any, ...]) -> None:
    for parent, child in pairwise([*parents, part]):
        resamples = any(hasattr(inner, "fit_resample") for inner, _ in family(parent))
        stacks = child is getattr(parent, "final_estimator", None)
        if resamples or not (stacks or type(parent).__name__ in KEEP_THE_ROWS):
            raise ValueError(
                f"{type(parent).__name__} picks the rows for {type(part).__name__}, whose inner "
                "loop therefore cannot keep groups together. Use a model with no loop of its own "
                "there, or nest the loops with Tune."
            )


def routed(consumer: Any, method: str, weights: Any) -> dict[str, Any] | None:
    """With metadata routing on, scikit-learn says who gets the weights, and under what name."""
    from sklearn import get_config
    from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping

    if not get_config()["enable_metadata_routing"]:
        return None
    router = MetadataRouter("cross_validate")
    router.add(it=consumer, method_mapping=MethodMapping().add(caller="fit", callee=method))
    return dict(router.route_params(caller="fit", params={"sample_weight": weights}).it[method])


def weight_keyword(model: Any) -> str:
    """The name under which this model's `fit` would take weights."""
    from sklearn.utils.validation import has_fit_parameter

    if is_frozen(model) or has_fit_parameter(model, "sample_weight"):
        return "sample_weight"
    if hasattr(model, "steps"):
        name, last = model.steps[-1]
        return f"{name}__{weight_keyword(last)}"
    inside = [part for part, parents in family(model) if parents and hasattr(part, "predict")]
    return weight_keyword(inside[0]) if inside else "sample_weight"
