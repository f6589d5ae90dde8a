"""Linear algebra on one matrix of exact numbers."""

import numpy as np
import sympy as sp

from .arithmetic import Array, tidy
from .budget import TooHard, spend
from .surds import dot, root, simplest, size, value

NO_SINGLE_ANSWER = (
    "Least squares has no single answer: there are too few rows, or some column is constant or a "
    "combination of the others. Use a larger penalty, such as Ridge(penalty=1), or fewer columns."
)


def product(a: Array, b: Array) -> Array:
    """a @ b."""
    a, b = tidy(a), tidy(b)
    entries = [[dot(zip(row, column, strict=True)) for column in b.T] for row in a]
    return np.array(entries, dtype=object)


def row_reduce(matrix: Array) -> tuple[Array, list[int]]:
    """Gauss–Jordan elimination: the reduced matrix, and its pivot columns."""
    matrix = tidy(matrix)
    pivots: list[int] = []
    for column in range(matrix.shape[1]):
        top = len(pivots)
        candidates = [row for row in range(top, len(matrix)) if matrix[row, column] != 0]
        if candidates:
            matrix[[top, candidates[0]]] = matrix[[candidates[0], top]]
            scale = simplest(1 / matrix[top, column])
            pivot_row = [dot([(entry, scale)]) for entry in matrix[top]]
            for row in matrix:
                times, pairs = -row[column], zip(row, pivot_row, strict=True)
                row[:] = [dot([(a, sp.S.One), (times, b)]) if b != 0 else a for a, b in pairs]
            matrix[top] = pivot_row
            pivots.append(column)
    return matrix, pivots


def solve(a: Array, b: Array) -> Array:
    """The x with a @ x = b."""
    reduced, pivots = row_reduce(np.column_stack([a, b]))
    if pivots != list(range(len(a))):
        raise ValueError(NO_SINGLE_ANSWER)
    return reduced[:, -1]


def eigen(matrix: Array, count: int) -> tuple[Array, Array]:
    """The largest eigenvalues of a symmetric matrix, and unit eigenvectors as columns."""
    if any(entry.free_symbols for entry in matrix.flat):
        raise ValueError(
            "Which direction has the most variance depends on the value of a symbol. "
            "Put a number in its place."
        )
    roots = sorted(_closed_form_eigenvalues(matrix), key=value, reverse=True)
    decimals = np.linalg.eigvalsh(matrix.astype(float))[::-1][:count]
    found = [float(value(eigenvalue)) for eigenvalue in roots[:count]]
    if len(found) < len(decimals) or np.abs(found - decimals).max() > 1e-12 * decimals[0]:
        raise TooHard("these eigenvalues are roots of a cubic or worse")
    pairs = [
        (eigenvalue, vector)
        for eigenvalue in dict.fromkeys(roots[:count])
        for vector in _eigenvectors(matrix, eigenvalue)
    ]
    return np.array([first for first, _ in pairs]), np.array([vector for _, vector in pairs]).T


def _closed_form_eigenvalues(matrix: Array) -> list[sp.Expr]:
    """Those that need no more than the quadratic formula."""
    if not any(entry != 0 for entry in np.triu(matrix, 1).flat):
        return list(matrix.diagonal())
    coefficients = _characteristic_polynomial(matrix)
    roots: list[sp.Expr] = []
    while coefficients[-1] == 0:
        roots.append(coefficients.pop())
    factors = [(coefficients, 1)]
    if all(coefficient.is_Rational for coefficient in coefficients):
        _, polynomials = sp.Poly(coefficients, sp.Dummy()).factor_list()
        factors = [(factor.monic().all_coeffs(), times) for factor, times in polynomials]
    for factor, times in factors:
        if len(factor) == 2:
            roots += [simplest(-factor[1])] * times
        elif len(factor) == 3:
            half_gap = root(simplest(factor[1] ** 2 - 4 * factor[2])) / 2
            roots += [simplest(-factor[1] / 2 + sign * half_gap) for sign in (1, -1)] * times
    return roots


def _characteristic_polynomial(matrix: Array) -> list[sp.Expr]:
    """Coefficients from the highest power down."""
    rational = all(entry.is_Rational for entry in matrix.flat)
    spend(len(matrix) ** 2 * sum(map(size, matrix.flat)) // (1 if not rational else 4))
    # EXRAW keeps sympy from simplifying each product, which it does slowly.
    polynomial = sp.Matrix(matrix).to_DM(sp.QQ if rational else sp.EXRAW).charpoly()
    return [simplest(sp.QQ.to_sympy(c) if rational else c) for c in polynomial]


def _eigenvectors(matrix: Array, eigenvalue: sp.Expr) -> list[Array]:
    """An orthonormal basis of one eigenspace."""
    identity = np.eye(len(matrix), dtype=object)
    reduced, pivots = row_reduce(matrix - eigenvalue * identity)
    basis: list[Array] = []
    for free in sorted(set(range(len(matrix))) - set(pivots)):
        vector = identity[free].copy()
        vector[pivots] = -reduced[: len(pivots), free]
        vector = tidy(vector - sum(unit * (unit @ vector) for unit in basis))
        basis.append(tidy(vector / root(simplest(vector @ vector))))
    return basis
