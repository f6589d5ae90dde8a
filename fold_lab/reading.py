"""Typed text becomes an exact number. A small parser reads it, so it is never run as code.

sum     = product {(+ | -) product}
product = signed {(* | /) signed | power}          as in 2√10 and 3(1 + 2)
signed  = {+ | -} power
power   = atom [%] [^ signed]
atom    = number | ( sum ) | √ atom
"""

import re
import unicodedata
from fractions import Fraction
from itertools import accumulate

import sympy as sp

from ._engine.numbers.surds import value

# These limits keep every reply instant. No answer in the course comes near them.
MAX_LENGTH = 120
MAX_DEPTH = 8
MAX_ROOTS = 6
MAX_EXPONENT = 30
MAX_BITS = 500

EXAMPLES = "Type a number such as 3.5, 7/2 or 2√3."
OUT_OF_RANGE = (
    f"That is too large or too small. Stay between 1e-{MAX_EXPONENT} and 1e{MAX_EXPONENT}."
)
SPELLINGS = {"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "⁄": "/"}
SPELLINGS |= {"**": "^", "sqrt": "√", "[": "(", "]": ")"}
MIXED = r"\d+\s+\d+\s*/\s*\d+(?![\d.,])"
NUMBER = r"(?:\d[\d,]*\.?\d*|\.\d+)(?:e[-+]?\d+)?"
SPACED_THOUSANDS = r"(?<![\d.,])[1-9]\d{0,2}(?: \d{3})+(?!\d)(?=\s*/\s*(\d+)|)"
TOKEN = re.compile(rf"{MIXED}|{NUMBER}|[a-z]+|\S", re.ASCII)


def read_number(text: str) -> sp.Expr:
    """The exact value of "7/2", "3 1/2", "62%" or "2√10/5". A ValueError says what to fix.

    >>> read_number("3 1/2"), read_number("1 000/3"), read_number("10/√56")
    (7/2, 1000/3, 5*sqrt(14)/14)
    """
    parser = _Parser(tokens_of(text))
    number = parser.sum()
    if parser.tokens:
        raise _unexpected(parser.tokens[0])
    return number


def tokens_of(text: str) -> list[str]:
    if not isinstance(text, str):
        raise ValueError(f'Give the number as text, in quotes: "3.5", not {type(text).__name__}.')
    if len(text := text.strip()) > MAX_LENGTH:
        raise ValueError(f"That is too long. Keep it to {MAX_LENGTH} characters.")
    # Unicode's own folding would run 3² together as 32, and 3½ as 31/2.
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = re.sub(r"(\d*)\s*([¼-¾⅐-⅞])", r"(\1 \2)", text)
    text = unicodedata.normalize("NFKC", text).lower()
    for spelling, sign in SPELLINGS.items():
        text = text.replace(spelling, sign)
    text = re.sub(r"^[^\W\d]*\s*[=≈~]", "", text)  # "z = 5" means 5
    text = re.sub(SPACED_THOUSANDS, _closed_up, " ".join(text.split()), flags=re.ASCII)
    tokens = TOKEN.findall(re.sub(r"(?<=\d)\.+$", "", text))  # as do "5." and "5…"
    if not tokens:
        raise ValueError(f"The box is empty. {EXAMPLES}")
    if tokens.count("√") + tokens.count("^") > MAX_ROOTS:
        raise ValueError(f"That has over {MAX_ROOTS} roots and powers. Work some of them out.")
    if max(accumulate((token == "(") - (token == ")") for token in tokens)) > MAX_DEPTH:
        raise ValueError(f"The brackets are over {MAX_DEPTH} deep. Work some of them out.")
    return tokens


def _closed_up(match: re.Match[str]) -> str:
    """1 000/3 is a thousand thirds, but 1 250/500 could be a mixed number."""
    groups, bottom = match[0].split(), match[1]
    if bottom and len(groups) == 2 and 100 <= int(groups[1]) < int(bottom):
        raise ValueError(
            f"{match[0]}/{bottom} is ambiguous: the space may mark thousands or a mixed number. "
            f"Type {''.join(groups)}/{bottom} or {' + '.join(groups)}/{bottom}."
        )
    return "".join(groups)


class _Parser:
    """One method for each rule of the grammar. Each takes its tokens off the front."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens

    def at(self, *signs: str) -> bool:
        return bool(self.tokens) and self.tokens[0] in signs

    def take(self, *signs: str) -> str | None:
        return self.tokens.pop(0) if self.at(*signs) else None

    def sum(self) -> sp.Expr:
        result = self.product()
        while self.at("+", "-"):
            result = _checked(result + self.product())
        return result

    def product(self) -> sp.Expr:
        result = self.signed()
        while self.at("*", "/", "√", "("):
            if not self.take("/"):
                self.take("*")
                result = _checked(result * self.signed())
                continue
            result = _checked(result * _raised(self.signed(), sp.S.NegativeOne))
            if self.at("√", "("):
                raise ValueError(
                    "It is unclear how much is under the line. "
                    "Add brackets, as in 1/(2√3) or (1/2)√3."
                )
        return result

    def signed(self) -> sp.Expr:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign == "-"
        return -self.power() if negative else self.power()

    def power(self) -> sp.Expr:
        base = self.atom()
        if self.take("%"):
            base = _checked(base / 100)
        return _raised(base, self.signed()) if self.take("^") else base

    def atom(self) -> sp.Expr:
        if self.take("√"):
            return _raised(self.atom(), sp.S.Half)
        if not self.tokens:
            raise ValueError("That stops short. Finish it with a number.")
        if not self.take("("):
            return _checked(_literal(self.tokens.pop(0)))
        inside = self.sum()
        if not self.tokens:
            raise ValueError("A bracket is left open. Close it with ).")
        if not self.take(")"):
            raise _unexpected(self.tokens[0])
        return inside


def _literal(token: str) -> sp.Expr:
    if re.fullmatch(MIXED, token, re.ASCII):
        whole, top, bottom = map(sp.Integer, re.findall(r"\d+", token))
        if bottom and top >= bottom:
            raise ValueError(f"{token} is not a mixed number. Put a + or × in the space.")
        return whole + top * _raised(bottom, sp.S.NegativeOne)
    if not re.fullmatch(NUMBER, token, re.ASCII):
        raise _unexpected(token)
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", token):
        raise ValueError(
            f"{token} is ambiguous: a comma marks thousands in some countries and decimals in "
            f"others. Type {token.replace(',', '')} or {token.replace(',', '.')}."
        )
    if "," in token and not re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", token):
        raise ValueError("A comma is out of place. Use a point for decimals: 3.5, not 3,5.")
    if abs(int(token.partition("e")[2] or 0)) > MAX_EXPONENT + MAX_LENGTH:
        raise ValueError(OUT_OF_RANGE)
    return sp.Rational(*Fraction(token.replace(",", "")).as_integer_ratio())


def _raised(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if not (exponent.is_Rational and exponent.q <= 2):
        raise ValueError("A power must be a whole number or a half. Write it as in 3^2 or 3^(1/2).")
    if abs(exponent) > MAX_EXPONENT:
        raise ValueError(f"That power is too large. Keep it within ±{MAX_EXPONENT}.")
    if base == 0 and exponent < 0:
        raise ValueError("That divides by zero. Check the denominator.")
    if exponent.q == 2 and value(base) < 0:
        raise ValueError("A negative number has no square root. Check the sign under the root.")
    return _checked(base**exponent)


def _checked(number: sp.Expr) -> sp.Expr:
    if any(part.p.bit_length() + part.q.bit_length() > MAX_BITS for part in number.atoms()):
        raise ValueError("That has too many digits to work with. Round it.")
    size = abs(Fraction(value(number)))
    if number.is_Add and size < 1e-80:  # zero in disguise, such as √(3 + 2√2) − 1 − √2
        return sp.S.Zero
    if size and not Fraction(1, 10**MAX_EXPONENT) <= size <= 10**MAX_EXPONENT:
        raise ValueError(OUT_OF_RANGE)
    return number


def _unexpected(token: str) -> ValueError:
    if token == ")":
        return ValueError("There is a ) out of place. Check the brackets.")
    if token == ".":
        return ValueError("A decimal point is out of place. Leave no space around it, as in 3.5.")
    if re.fullmatch(f"{MIXED}|{NUMBER}", token, re.ASCII):
        return ValueError(f"A sign is missing before {token}. Type one number, or join the two.")
    return ValueError(f"{token!r} cannot be read here. {EXAMPLES}")
