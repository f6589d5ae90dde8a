"""Lesson 11: the verdict on each case is the one that its answer gives, and each repair works."""

import re

import numpy as np
from lesson_text import NOTEBOOKS, PYTHON, shown

import fold_lab as fl
from fold_lab import practice


def test_the_bug_hunts_verdicts_and_repairs():
    names, verdicts = {}, []
    openings = {"refit": "A refit", "labels": "Labels leak", "predictors": "Predictors leak"}
    for cell in NOTEBOOKS["11"].cells:
        if cell.cell_type == "code":
            exec(re.split(r"practice\.|fl\.audit", cell.source)[0], names)
            if suspect := re.search(r"practice.suspect\((\w+)", cell.source):
                report = fl.audit(names[suspect[1]], *names["fold"])
                verdicts.append(report.kinds[0] if report.kinds else report.verdict)
        elif cell.source.startswith("<details>"):
            assert f"\n{openings.get(verdicts[-1], 'Innocent')}." in cell.source
            repairs = PYTHON.findall(cell.source)
            assert bool(repairs) == bool(report.kinds)
            for repair in repairs:
                exec(repair, names)
                fl.assert_no_leak(names[suspect[1]], *names["fold"])
    clean, leak = "none found", "predictors"
    assert verdicts == ["refit", clean, "labels", clean, leak, leak, clean, leak]
    assert "outside variable 'inputs'" in shown("11")
    cars, fold = names["cars"], names["fold"]

    def false_repair(X_train, X_valid):
        cap = np.percentile(cars.weight, 95)
        return X_train.weight.clip(upper=cap), X_valid.weight.clip(upper=cap)

    def own_ranks(X_train, X_valid, y_train, y_valid):
        return [side.weight.rank(pct=True) for side in (X_train, X_valid)]

    def training_means(X_train, X_valid):
        means = X_train[names["numeric"]].mean()
        return X_train.fillna(means), X_valid.fillna(means)

    fl.assert_no_leak(training_means, *fold[:2])
    assert fl.audit(false_repair, *fold[:2]).kinds == ("predictors",)
    assert practice.suspect(own_ranks, *fold).round.problems[0].letter == "D"
