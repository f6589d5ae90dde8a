"""The working of the steps that read the response."""

import numpy as np

from ...steps.base import Fitted
from ...steps.group_mean import GroupMean
from ...steps.select import BestPredictors
from ..inputs.columns import position_of
from ..inputs.intake import numeric_response
from ..inputs.table import Table
from ..numbers.arithmetic import to_float
from .maths import counted, decimal, equation, first_few, number
from .steps import MAX_COLUMNS, Account, Lines, account, columns_of, mean_formula


@account.register
def averaging_groups(step: GroupMean) -> Account:
    def learned(fitted: Fitted, seen: Table) -> Lines:
        place, y = position_of(step.column, fitted.columns), numeric_response(seen)
        codes, column = to_float(seen.x[:, place]), fitted.columns[place]
        noun = column if isinstance(column, str) else "group"
        for group, mean in zip(fitted.groups[:MAX_COLUMNS], fitted.means, strict=False):
            yield f"{noun} {decimal(group, 15)}", equation(mean_formula(y[codes == group]), mean)
        if len(fitted.groups) > MAX_COLUMNS:
            yield "and so on", [f"{len(fitted.groups):,} groups in all"]
        yield f"any other {noun}", equation(mean_formula(y), fitted.overall)

    return Account("Replace each group by its mean response", learned)


@account.register
def selecting(step: BestPredictors) -> Account:
    def learned(fitted: Fitted, _: Table) -> Lines:
        xy, xx, yy = fitted.s_xy, fitted.s_xx, fitted.s_yy
        for j, of in columns_of(fitted):
            formula = number(xy[j]).squared() / (number(xx[j]) * number(yy[0]))
            constant = xx[j] == 0 or yy[0] == 0
            yield f"r²{of}", equation(0) if constant else equation(formula, fitted.r_squared[j])
        names = [fitted.columns[j] for j in np.ravel(fitted.kept)]
        yield "kept", [first_few([n if isinstance(n, str) else f"column {n}" for n in names])]

    return Account(f"Keep {counted(step.k, 'predictor')}, by the largest r²", learned)
