"""Single exact numbers: their simplest form and their value.

Sympy leaves (1 + √2)·(1 − √2) as it is, and its own `simplify` can take minutes. Our numbers come
from + − × ÷ and √ alone, so multiplying out and clearing denominators is all that they need.
Each function spends from the budget in rough proportion to the time that it takes.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import mpmath
import sympy as sp

from .budget import TooHard, remembered, spend

MAX_NODES = 20_000
MAX_BITS = 2_200
MAX_FACTORED = 10**12  # the logarithm of a larger number is not split into those of its primes
DIGITS = 60


def simplest(x: Any) -> sp.Expr:
    """A sum of fractions times roots, with no root in a denominator. Zero is always written 0."""
    x = sp.Integer(x) if isinstance(x, int) else x
    if x.is_Rational:
        if _bits(x) > MAX_BITS:
            raise TooHard("a fraction runs to hundreds of digits")
        spend(1)
        return x
    if size(x) > MAX_NODES:
        raise TooHard("the expressions grow too large to read")
    spend(1 if _only_square_roots(x) else size(x))
    return _factored(x) if x.free_symbols else _multiplied_out(x)


def printable(x: sp.Expr) -> sp.Expr:
    """x itself; but a decimal if Python would refuse to write out one of its whole numbers."""
    return x.evalf(DIGITS) if any(_bits(part) > 14_000 for part in x.atoms(sp.Rational)) else x


def dot(pairs: Iterable[tuple[sp.Expr, sp.Expr]]) -> sp.Expr:
    """The sum of the pairs' products."""
    pairs = list(pairs)
    if all(a.is_Rational and b.is_Rational for a, b in pairs):
        spend(1 + len(pairs) // 3)
        return simplest(sp.QQ.to_sympy(sum(sp.QQ(a.p * b.p, a.q * b.q) for a, b in pairs)))
    if all(_only_square_roots(a) and _only_square_roots(b) for a, b in pairs):
        total = _sum_of_products(pairs)
        return simplest(total) if total.is_Add else total  # a sum may be a zero in disguise
    spend(sum(size(a) + size(b) for a, b in pairs))
    return simplest(sp.Add(*(a * b for a, b in pairs)))


@remembered
def root(x: sp.Expr) -> sp.Expr:
    _pay_for_root(x)
    return sp.sqrt(x)


@remembered
def log(x: sp.Expr) -> sp.Expr:
    spend(50 * size(x))
    small = all(max(abs(part.p), part.q) < MAX_FACTORED for part in x.atoms(sp.Rational))
    return sp.expand_log(sp.log(x), factor=True) if small else sp.log(x)


def value(x: sp.Expr) -> Fraction | float:
    """A plain number to sort and compare by; NaN for a gap or a symbol."""
    if x.is_Rational:
        return Fraction(x.p, x.q)
    if x is sp.nan or x.free_symbols:
        return math.nan
    return Fraction(mpmath.nstr(_digits(x, 2 * DIGITS), DIGITS))


@lru_cache(maxsize=4096)
def size(x: sp.Expr) -> int:
    """How many numbers and operations it takes to write x."""
    return 1 + sum(map(size, x.args))


def _bits(x: Any) -> int:
    return x.numerator.bit_length() + x.denominator.bit_length()


@remembered
def _pay_for_root(x: sp.Expr) -> None:
    """Sympy searches a radicand for square factors, which is slow for long numbers."""
    bits = sum(map(_bits, x.atoms(sp.Rational)))
    spend(5 * size(x) + min(bits, 100) + bits**2 // 400)


@remembered
def _factored(x: sp.Expr) -> sp.Expr:
    top, bottom = _degrees(x)
    under_roots = {power.base for power in x.atoms(sp.Pow) if not power.exp.is_Integer}
    unknowns = len(x.free_symbols | x.atoms(sp.Function)) + len(under_roots)
    terms = math.comb(max(top, bottom) + unknowns, unknowns)  # the most that there can be
    spend(20 * size(x) + unknowns * terms + unknowns**4 // 2)
    return sp.factor(x)


@remembered
def _degrees(x: sp.Expr) -> tuple[int, int]:
    """Bounds on the degrees above and below the bar, if x were written as one fraction."""
    if x.is_Pow and x.exp.is_Rational:
        top, bottom = (degree * math.ceil(abs(x.exp)) for degree in _degrees(x.base))
        return (top, bottom) if x.exp > 0 else (bottom, top)
    if not (x.is_Add or x.is_Mul):
        return (0, 0) if x.is_Rational else (1, 0)
    tops, bottoms = zip(*map(_degrees, x.args), strict=True)
    if x.is_Mul:
        return sum(tops), sum(bottoms)
    return max(tops) + max(bottoms), max(bottoms)


@remembered
def _multiplied_out(x: sp.Expr) -> sp.Expr:
    if x.is_Atom:
        return x
    spend((6 if x.is_Mul else 2) * len(x.args))
    parts = [_multiplied_out(part) for part in x.args]
    if x.is_Add or not _only_square_roots(x):
        whole = x if tuple(parts) == x.args else x.func(*parts)
        return sp.S.Zero if whole.is_Add and _vanishes(whole) else whole
    if x.is_Mul:
        return reduce(_times, parts)
    base, exponent = parts
    if exponent == sp.S.Half:
        return root(base)
    # base^(n/2) is a whole power of the base, times one root when n is odd.
    power = exponent.p // exponent.q
    factors = [base if power > 0 else _reciprocal(base)] * abs(power)
    return reduce(_times, factors, sp.S.One if exponent.is_Integer else root(base))


@lru_cache(maxsize=4096)
def _only_square_roots(x: sp.Expr) -> bool:
    if x.is_Pow:
        return bool(x.exp.is_Rational and x.exp.q <= 2 and _only_square_roots(x.base))
    return bool(x.is_Rational or ((x.is_Add or x.is_Mul) and all(map(_only_square_roots, x.args))))


def _times(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    return _sum_of_products([(a, b)])


@lru_cache(maxsize=4096)
def _terms(x: sp.Expr) -> list[tuple[Any, sp.Expr]]:
    """Each term of a sum, as a plain fraction and a product of roots."""
    terms = (term.as_coeff_Mul() for term in sp.Add.make_args(x))
    return [(sp.QQ(fraction.p, fraction.q), roots) for fraction, roots in terms]


def _sum_of_products(pairs: Iterable[tuple[sp.Expr, sp.Expr]]) -> sp.Expr:
    terms = [(s, t) for a, b in pairs for s in _terms(a) for t in _terms(b)]
    bits = sum(_bits(p) + _bits(q) for (p, _), (q, _) in terms)
    spend(1 + len(terms) + bits // 500)
    fraction_of: dict[sp.Expr, Any] = defaultdict(int)
    for (p, roots), (q, more_roots) in terms:
        for r, product in _roots_times(roots, more_roots):
            fraction_of[product] += p * q * r
    if len(fraction_of) > 1:
        spend(2 * len(fraction_of))
        for roots in fraction_of:
            _pay_for_root(roots)
    return sp.Add(*(_term(sp.QQ.to_sympy(q), roots) for roots, q in fraction_of.items()))


def _term(fraction: sp.Rational, roots: sp.Expr) -> sp.Expr:
    if fraction in (0, 1) or not _is_root_of_integer(roots):
        return fraction * roots
    return sp.Mul(fraction, roots, evaluate=False)  # or sympy would search for squares again


def _is_root_of_integer(x: sp.Expr) -> bool:
    return bool(x.is_Pow and x.base.is_Integer and x.exp is sp.S.Half)


@remembered
def _roots_times(a: sp.Expr, b: sp.Expr) -> list[tuple[Any, sp.Expr]]:
    if sp.S.One in (a, b):
        return _terms(b if a is sp.S.One else a)
    if _is_root_of_integer(a) and _is_root_of_integer(b):
        spend(6)
        shared = math.gcd(a.base.p, b.base.p)
        rest = a.base.p * b.base.p // shared**2
        return [(shared, sp.S.One if rest == 1 else sp.Pow(rest, sp.S.Half, evaluate=False))]
    spend(3 * (size(a) + size(b)))
    product = a * b  # √(1 + √2) twice leaves a sum, to be multiplied out in its turn
    _pay_for_root(product)
    factors = sp.Mul.make_args(product)
    return _terms(reduce(_times, factors) if any(f.is_Add for f in factors) else product)


@remembered
def _reciprocal(x: sp.Expr) -> sp.Expr:
    """1/(a + b√c) = (a − b√c)/(a² − b²c), one root at a time."""
    if x.is_Rational:
        return 1 / x
    terms = sp.Add.make_args(x)
    holds_root = _terms_with_outermost_root(terms)
    a = sp.Add(*(term for term, holds in zip(terms, holds_root, strict=True) if not holds))
    conjugate = 2 * a - x
    if conjugate.is_Add and _vanishes(conjugate):  # b√c is just a in disguise
        return _reciprocal(2 * a)
    return _times(conjugate, _reciprocal(_times(x, conjugate)))


def _terms_with_outermost_root(terms: tuple[sp.Expr, ...]) -> list[bool]:
    under_roots = [[f.base for f in sp.Mul.make_args(term) if f.is_Pow] for term in terms]
    outermost = max((base for bases in under_roots for base in bases), key=size)
    if not outermost.is_Integer:
        return [outermost in bases for bases in under_roots]
    # Sympy writes √2·√3 as √6, so look for a factor that the radicands share whole or not at all.
    radicands = [math.prod(map(int, bases)) for bases in under_roots]
    shared = int(outermost)
    for radicand in radicands:
        if math.gcd(shared, radicand) > 1:
            shared = math.gcd(shared, radicand)
    return [radicand % shared == 0 for radicand in radicands]


def _vanishes(x: sp.Expr) -> bool:
    """A true zero shrinks when computed with more digits; any other number settles."""
    rough, fine = abs(_digits(x, DIGITS)), abs(_digits(x, 4 * DIGITS))
    largest_term = max(abs(_digits(term, DIGITS)) for term in x.args)
    return bool(fine <= max(rough, largest_term / 10**DIGITS) / 10 ** (2 * DIGITS))


@remembered
def _digits(x: sp.Expr, digits: int) -> mpmath.mpf:
    """x to this many digits. Unlike `evalf`, it visits a repeated part only once."""
    spend(2)
    with mpmath.workdps(digits):
        if x.is_Rational:
            return mpmath.mpf(x.p) / x.q
        combine = {sp.Add: mpmath.fsum, sp.Mul: mpmath.fprod}.get(x.func)
        if combine:
            return combine([_digits(part, digits) for part in x.args])
        if x.is_Pow:
            return _digits(x.base, digits) ** _digits(x.exp, digits)
        spend(4 * size(x))
        return mpmath.mpf(x.evalf(digits))
