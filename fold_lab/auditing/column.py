"""The values that a probe may put in a column: those it holds, and some that it has never held.

A column always keeps its type. A gap among integers, or an undeclared category, would change the
type of the training rows too in any function that stacks the two sides, and so look like a leak.
"""

from typing import Any, Literal

import numpy as np
import pandas as pd

from .containers import codes_of
from .meanings import meaning_of

Family = Literal["continuous", "whole", "other"]
Novel = dict[str, Any]  # for each kind of value by name, some values that the column lacks

VARIETY = 32  # distinct far values, so that a count of distinct values feels them too
STEPS = np.arange(1, VARIETY + 1)


class Column:
    """`values` is the training entries, the held-out entries, then the `novel` ones.
    `picks` gives, for each kind of value by name, its positions in `values`."""

    def __init__(self, train: pd.Series, valid: pd.Series) -> None:
        pooled = _pooled(train, valid)
        meaning = meaning_of(pooled)
        # Each entry's place among the distinct values, from the lowest; −1 for a gap.
        self.ranks, distinct, order = _ranked(meaning.values)
        self.holds_dates = meaning.values.dtype.kind == "M"
        gaps = np.flatnonzero(self.ranks < 0)
        self.has_gaps = len(gaps) > 0
        self.picks = _observed_picks(self.ranks, order, len(train))
        self.family, novel = _novel(meaning.values, distinct)
        novel = {name: list(map(meaning.write, values)) for name, values in novel.items()}
        if self.has_gaps:
            self.picks["gap"] = gaps[:1]
        elif _takes_gaps(pooled):
            novel["gap"] = [None if pooled.dtype.kind in "mM" else np.nan]
        self.novel: list[Any] = []
        for name, values in novel.items():
            self.picks[name] = len(pooled) + len(self.novel) + np.arange(len(values))
            self.novel += list(values)
        self.values = _extended(pooled, self.novel)
        self.is_gap = np.asarray(pd.isna(self.values))


def _ranked(values: Any) -> tuple[np.ndarray, Any, np.ndarray]:
    """The ranks, the distinct values, and the observed entries' positions from low to high."""
    if not (isinstance(values, np.ndarray) and values.dtype.kind == "f"):
        ranks, distinct = codes_of(values, sort=True)
        return ranks, distinct, np.argsort(ranks, kind="stable")[(ranks < 0).sum() :]
    # For floats one sort gives all three, several times as fast.
    order = np.argsort(values)[: np.count_nonzero(values == values)].astype(np.int32)
    ordered, is_new = values[order], np.ones(len(order), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    ranks = np.full(len(values), -1, np.int32)
    ranks[order] = np.cumsum(is_new) - 1
    return ranks, ordered[is_new], order


def _observed_picks(ranks: np.ndarray, order: np.ndarray, cut: int) -> dict[str, np.ndarray]:
    order = order if len(order) else np.arange(len(ranks))
    counts = np.bincount(ranks + 1)[ranks[order] + 1]
    in_training = order < cut
    third = -(-len(order) // 3)
    return {
        "ordered": order,
        "high": order[-third:][::-1],
        "low": order[:third],
        "first": order[[in_training.argmax()]],
        "last": order[[-1 - in_training[::-1].argmax()]],
        "rarest": order[[counts.argmin()]],
        "commonest": order[[counts.argmax()]],
    }


def _extended(pooled: Any, novel: list[Any]) -> Any:
    if isinstance(pooled, np.ndarray):
        return np.concatenate([pooled, np.array(novel, dtype=pooled.dtype)])
    return pd.concat([pd.Series(pooled), pd.Series(novel, dtype=pooled.dtype)]).array


def _pooled(train: pd.Series, valid: pd.Series) -> Any:
    if isinstance(valid.dtype, pd.CategoricalDtype) and train.dtype != valid.dtype:
        lacking = pd.Index(train.dropna().unique().tolist()).difference(valid.cat.categories)
        valid = valid.cat.add_categories(lacking)
        train = train.astype(object).astype(valid.dtype)
    if train.dtype == valid.dtype and isinstance(valid.dtype, np.dtype):
        return np.concatenate([train.to_numpy(), valid.to_numpy()])
    both = pd.concat([train, valid])
    return both.to_numpy() if isinstance(both.dtype, np.dtype) else both.array


def _takes_gaps(pooled: Any) -> bool:
    if pooled.dtype == object:
        return pd.api.types.infer_dtype(pooled) not in ("integer", "boolean")
    return not isinstance(pooled, np.ndarray) or pooled.dtype.kind in "fmM"


def _novel(pooled: Any, distinct: Any) -> tuple[Family, Novel]:
    if isinstance(pooled.dtype, pd.CategoricalDtype):
        unused = pooled.categories.difference(list(distinct))[:VARIETY]
        return "other", {"far above": unused} if len(unused) else {}
    holds = pd.api.types.infer_dtype(distinct) if len(distinct) else "nothing"
    dtype = getattr(pooled.dtype, "numpy_dtype", pooled.dtype)
    if holds == "integer":
        limits = np.iinfo(dtype if dtype.kind in "iu" and isinstance(dtype, np.dtype) else np.int64)
        return "whole", _integers(int(distinct[0]), int(distinct[-1]), limits)
    if holds in ("floating", "mixed-integer-float") or pooled.dtype.kind == "f":
        seen = np.asarray(distinct, dtype=float)
        seen = seen[np.isfinite(seen)]
        limit = np.finfo(dtype if dtype.kind == "f" and isinstance(dtype, np.dtype) else float).max
        family: Family = "continuous" if (seen != np.floor(seen)).any() else "whole"
        return family, _floats(seen if len(seen) else np.zeros(1), family, float(limit))
    if holds == "string":
        # One set sorts before ordinary words, and one after them.
        return "other", {
            "far below": [f"!unseen{step}" for step in STEPS],
            "far above": [f"~unseen{step}" for step in STEPS],
        }
    if holds == "boolean":
        return "other", {"far below": [False], "far above": [True]}
    if len(distinct) and pooled.dtype.kind in "mM":
        ends = pd.Index(distinct[[0, -1]])
        return "other", _times(ends[0], ends[1])
    return "other", {}


def _integers(low: int, high: int, limits: np.iinfo) -> Novel:
    # Not very far: integers are often used as sizes, by bincount for one.
    far = [10 * (high - low + 1) + step for step in range(VARIETY)]
    novel = {
        "just above": [high + 1],
        "just below": [low - 1],
        "far above": [high + step for step in far],
        "far below": [low - step for step in far],
        "near zero": [0, 1],
    }
    return {name: [min(max(v, limits.min), limits.max) for v in vs] for name, vs in novel.items()}


def _floats(seen: np.ndarray, family: Family, limit: float) -> Novel:
    low, high = seen[0], seen[-1]
    size = max(abs(low), abs(high))
    nudge = 1 if family == "whole" else (high - low or size) / 4000
    far = 10.0 ** np.ceil(np.log10(max(size, 1))) * (1e2 if family == "whole" else 1e5) * STEPS
    novel = {
        "just above": [high + nudge],
        "just below": [low - nudge],
        "far above": far,
        "far below": -far,
        "near zero": [seen[seen > 0].min(initial=1) / 1000],
    }
    return {name: np.clip(values, -limit, limit).tolist() for name, values in novel.items()}


def _times(low: Any, high: Any) -> Novel:
    day, far = pd.Timedelta(days=1), pd.to_timedelta(400 + 37 * STEPS, unit="D")
    try:
        return {"just above": [high + day], "far above": high + far, "far below": low - far}
    except (OverflowError, ValueError):  # a date at the end of the calendar, standing for "never"
        return {}
