"""Which rows are earlier is for the dates to say. The verdicts are model-labelled."""

import numpy as np
import pandas as pd
import pytest
from audit_cases import by_label, each_side

import fold_lab as fl

pytestmark = pytest.mark.filterwarnings("ignore")

rng = np.random.default_rng(0)
VISITS = pd.DataFrame(
    {
        "patient": np.tile(np.arange(8), 5),
        "date": pd.date_range("2020", periods=40, freq="MS"),
        "x": np.where(np.arange(40) % 3 == 1, np.nan, rng.normal(size=40)),
    }
)
NEWEST_FIRST = VISITS[::-1].reset_index(drop=True)


def by_time(X):
    return X[X.date < "2022"], X[X.date >= "2022"]


def by_patient(X):
    return X[X.patient % 3 > 0], X[X.patient % 3 == 0]


def carried_forward(d):
    return d.sort_values("date").groupby("patient")[["x"]].ffill().loc[d.index]


FROM_ABOVE = {
    "fill": lambda d: d.ffill(),
    "patient's fill": lambda d: d.groupby("patient").ffill(),
    "unlabelled lag": lambda d: d.x.shift().to_numpy(),
    "complete changes": lambda d: d.x.diff().dropna().to_numpy(),
}
HELD = {
    "dates": lambda X: X,
    "no gaps": lambda X: X.fillna(0.5),
    "index": lambda X: X.set_index("date"),
    "categories": lambda X: X.astype({"date": "category"}),
    "text": lambda X: X.assign(date=X.date.dt.strftime("%d%b%Y")),
    "integers": lambda X: X.assign(date=X.date.dt.strftime("%Y%m%d").astype(int)),
}


@pytest.mark.parametrize("split", [by_time, by_patient])
@pytest.mark.parametrize(
    "change, held", [*((c, "dates") for c in FROM_ABOVE), *(("fill", h) for h in list(HELD)[1:])]
)
def test_the_row_above_is_no_earlier_if_the_newest_come_first(change, held, split):
    sides = map(HELD[held], split(NEWEST_FIRST))
    report = fl.audit(each_side(FROM_ABOVE[change]), *sides)
    assert report.kinds == ("refit",) or "oldest first" in report.reason


@pytest.mark.parametrize("split", [by_time, by_patient])
def test_a_fill_from_below_is_not_accused_if_the_newest_come_first(split):
    assert "oldest first" in fl.audit(each_side(lambda d: d.bfill()), *split(NEWEST_FIRST)).reason
    fl.assert_no_leak(each_side(lambda d: d.ffill()), *split(VISITS))
    assert fl.audit(each_side(lambda d: d.bfill()), *split(VISITS)).kinds == ("refit",)


@pytest.mark.parametrize("split", [by_time, by_patient])
def test_a_patients_earlier_visits_may_be_read(split):
    fl.assert_no_leak(each_side(carried_forward), *split(NEWEST_FIRST))


def test_more_than_a_patients_earlier_visits_is_not_cleared():
    def with_start(d):
        return carried_forward(d).assign(days=d.date - d.date.min())

    assert "a column of patients" in fl.audit(each_side(with_start), *by_patient(VISITS)).reason
    assert "each side on its own" in fl.audit(by_label(carried_forward), *by_patient(VISITS)).reason


def test_the_label_above_is_no_look_back_if_the_newest_come_first():
    sides = by_time(NEWEST_FIRST)
    labels = [pd.Series(rng.normal(size=len(side)), side.index) for side in sides]
    report = fl.audit(lambda a, b, ya, yb: (ya.shift(), yb.shift()), *sides, *labels)
    assert (report.kinds, report.looks_back) == (("labels",), False)


@pytest.mark.parametrize("start", [0, 4], ids=["January", "May"])
@pytest.mark.parametrize(
    "form", ["%d-%b-%Y", "%d%b%Y", "%d-%b-%y", "%d %B %Y", "%m/%d/%y", "%Y%m%d", "%Y%m"]
)
def test_the_split_is_checked_however_dates_are_written(form, start):
    text = VISITS.assign(date=VISITS.date.dt.strftime(form))[start:]
    for X in text, *([text.astype({"date": int})] if form.startswith("%Y") else []):
        assert fl.check_split(X[::2], X[1::2]).interleaved_dates == ("date",)
        assert fl.check_split(X[:25], X[25:]).verdict == "none found"
