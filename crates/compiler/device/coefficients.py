#!/usr/bin/env python3
"""Derives the math library's constants and polynomials. Needs mpmath.

    python3 coefficients.py | clang-format-22 > coefficients.hpp
"""

from collections.abc import Callable, Iterable

from mpmath import asin, atan, atanh, cbrt, cos, erf, erfc, exp, expm1, log, log1p, loggamma, sin, sinh, sqrt
from mpmath import floor, lu_solve, matrix, mp, mpf, pi, workprec

mp.dps = 120
DIGITS = {"float": 24, "double": 53}
SAMPLES = 120
Function = Callable[[mpf], mpf]


def rounded(value: mpf, digits: int) -> mpf:
    with workprec(digits):
        return +value


def literal(value: mpf, kind: str) -> str:
    mantissa, exponent = float(value).hex().split("p")
    return mantissa.rstrip("0").rstrip(".") + "p" + exponent + ("f" if kind == "float" else "")


def fit(function: Function, weight: Function, low: mpf, high: mpf, tolerance: mpf, digits: int) -> list[mpf]:
    """The shortest polynomial whose weighted error is below `tolerance`.

    Least squares on Chebyshev nodes is close to minimax. Each coefficient is rounded before the later ones are fitted.
    """
    nodes = [(low + high + (high - low) * cos(pi * (i + 0.5) / SAMPLES)) / 2 for i in range(SAMPLES)]
    samples = [(x, function(x), abs(weight(x))) for x in nodes]
    moments = [sum(w * w * x**k for x, _, w in samples) for k in range(64)]
    targets = [sum(w * w * x**k * y for x, y, w in samples) for k in range(32)]

    def solve(fixed: list[mpf], count: int) -> list[mpf]:
        free = range(len(fixed), count)
        rest = [targets[i] - sum(c * moments[i + j] for j, c in enumerate(fixed)) for i in free]
        return list(lu_solve(matrix([[moments[i + j] for j in free] for i in free]), rest))

    def error(coefficients: list[mpf]) -> mpf:
        return max(w * abs(mp.polyval(coefficients[::-1], x) - y) for x, y, w in samples)

    count = next(count for count in range(2, 32) if error(solve([], count)) < tolerance)
    coefficients: list[mpf] = []
    while len(coefficients) < count:
        coefficients.append(rounded(solve(coefficients, count)[0], digits))
    return coefficients


def polynomial(name: str, comment: str, function: Function, weight: Function, low: float,
               high: float | dict[str, float], tolerance: float, kinds: Iterable[str] = DIGITS) -> None:
    """`weight` turns the polynomial's error into the final relative error; `tolerance` is in half epsilons."""
    print(f"\n// {comment}")
    for kind in kinds:
        top = high[kind] if isinstance(high, dict) else high
        terms = fit(function, weight, mpf(low), mpf(top), tolerance * mpf(2) ** -DIGITS[kind], DIGITS[kind])
        listed = ", ".join(literal(term, kind) for term in terms)
        print(f"inline {kind} {name}_polynomial({kind} x) {{ return polynomial(x, {{{listed}}}); }}")


def odd_polynomial(name: str, function: Function, limit: float, tolerance: float) -> None:
    comment = f"({name}(r) - r) / r^3 for x = r^2, up to r = {float(limit):.3g}."
    tail: Function = lambda x: (function(sqrt(x)) / sqrt(x) - 1) / x
    polynomial(name, comment, tail, lambda x: x * sqrt(x) / function(sqrt(x)), 0, mpf(limit) ** 2, tolerance)


def constant(name: str, value: mpf, spare_bits: dict[str, int] = {"float": 0, "double": 0}) -> None:
    print(f"template <class T> constexpr Wide<T> {name};")
    for kind, digits in DIGITS.items():
        high = rounded(value, digits - spare_bits[kind])
        low = rounded(value - high, digits)
        print(f"template <> constexpr Wide<{kind}> {name}<{kind}> = {{{literal(high, kind)}, {literal(low, kind)}}};")


def constants() -> None:
    for name, value in [("pi", +pi), ("ln_2", log(2)), ("ln_10", log(10)), ("log2_e", 1 / log(2)),
                        ("log10_e", 1 / log(10)), ("two_thirds", mpf(2) / 3), ("ln_pi", log(pi)),
                        ("half_ln_2pi", log(2 * pi) / 2)]:
        constant(name, value)
    print("\n// The high parts are short enough to multiply exactly by any exponent.")
    constant("short_ln_2", log(2), {"float": 9, "double": 12})
    constant("short_log10_2", log(2) / log(10), {"float": 9, "double": 12})
    print("\n// What the two parts of pi leave over.")
    high_and_low: Function = lambda digits: rounded(+pi, digits) + rounded(pi - rounded(+pi, digits), digits)
    rests = [literal(rounded(pi - high_and_low(digits), digits), kind) for kind, digits in DIGITS.items()]
    print(f"template <class T> constexpr T pi_rest = by_type<T>({', '.join(rests)});")
    print("\n// The bits of 2 / pi, after one word for its integer part.")
    with workprec(1400):
        words = [hex(int(floor(2 / pi * mpf(2) ** (64 * i))) % 2**64) for i in range(20)]
    print(f"constexpr uint64_t two_over_pi_words[] = {{{', '.join(words)}}};")


def polynomials() -> None:
    exp_tail: Function = lambda x: (expm1(x) - x) / x**2
    polynomial("exp", "(exp(x) - 1 - x) / x^2 for |x| up to ln(2) / 2.", exp_tail, lambda x: x * x / exp(x), -0.348,
               0.348, 0.15)
    polynomial("expm1", "The same, to the relative accuracy of expm1.", exp_tail, lambda x: x * x / expm1(x), -0.348,
               0.348, 0.15)
    polynomial("log", "(log(1 + x) - x) / x^2 for 1 + x from sqrt(1/2) to sqrt(2).", lambda x: (log1p(x) - x) / x**2,
               lambda x: x * x / log1p(x), sqrt(0.5) - 1, sqrt(2) - 1, 0.7, ["float"])
    series: Function = lambda x: (2 * atanh(sqrt(x)) / sqrt(x) - 2) / x
    polynomial("atanh", "(2 atanh(s) - 2 s) / s^3 for x = s^2, up to s = 3 - sqrt(8).", series, lambda x: x / 2, 0,
               0.0295, 0.1, ["double"])
    polynomial("atanh_tail", "(That - 2/3) / x, for logarithms of extra precision.",
               lambda x: (series(x) - mpf(2) / 3) / x,
               lambda x: x * x / 2, 0, 0.0295, 2**-12)
    polynomial("cbrt", "A first guess at cbrt(1 + x), for 1 + x from sqrt(1/2) to sqrt(2).", lambda x: cbrt(1 + x),
               lambda x: 1,
               sqrt(0.5) - 1, sqrt(2) - 1, 400, ["float"])
    odd_polynomial("sin", sin, 0.79, 0.2)
    polynomial("cos", "(cos(r) - 1) / r^2 for x = r^2, up to r = 0.79.", lambda x: (cos(sqrt(x)) - 1) / x, lambda x: x,
               0, 0.79**2, 0.2)
    odd_polynomial("asin", asin, 0.5, 0.3)
    odd_polynomial("atan", atan, 1, 0.5)
    odd_polynomial("sinh", sinh, 1, 0.3)
    polynomial("erf", "erf(r) / r - 1 for x = r^2, up to r = 1.", lambda x: erf(sqrt(x)) / sqrt(x) - 1, lambda x: 1, 0,
               1, 0.8)
    root: Function = lambda x: erfc(1 + x) ** 0.125
    polynomial("erfc_root", "erfc(1 + x)^(1/8), to the accuracy that erf needs, until erf rounds to 1.", root,
               lambda x: 8 * root(x) ** 7, 0, {"float": 3, "double": 5}, 0.6)
    scaled: Function = lambda x: (lambda a: (a + 3) * exp(a * a) * erfc(a))(3 * (1 + x) / (1 - x))
    polynomial("erfc", "(a + 3) exp(a^2) erfc(a) for x = (a - 3) / (a + 3), until erfc underflows.", scaled,
               lambda x: 1 / scaled(x),
               -1, {"float": 0.56, "double": 0.81}, 0.8)
    stirling: Function = lambda x: (lambda a: a * (loggamma(a) - (a - 0.5) * log(a) + a - log(2 * pi) / 2))(1 / sqrt(x))
    polynomial("stirling", "Stirling's correction to lgamma(a), times a, for x = 1 / a^2, from a = 10.", stirling, sqrt,
               0, 0.01, 2**-7, ["double"])
    for name, zero in [("lgamma_near_1", 1), ("lgamma_near_2", 2)]:
        polynomial(name, f"lgamma({zero} + x) / x for |x| up to 1/8.", lambda x: loggamma(zero + x) / x, lambda x: 2,
                   -0.125, 0.125, 0.5, ["double"])


print('// Generated by coefficients.py.\n#pragma once\n\n#include "wide.hpp"\n\nnamespace math {\n')
constants()
polynomials()
print("\n} // namespace math")
