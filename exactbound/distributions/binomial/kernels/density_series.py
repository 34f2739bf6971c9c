"""The Taylor polynomial of the scaled beta density, with a bound on its error."""

from itertools import count
from typing import TypeAlias

from gmpy2 import mpq, mpz

from exactbound.numerics.span import OutsideDomain

# Rounding down keeps the coefficients from reaching 0, but they do settle within 3 units of it.
_NEGLIGIBLE_BITS = 2

# The binomial's are whole, and the beta's rational.
Exponent: TypeAlias = int | mpq


def density_series(
    k: Exponent, n: Exponent, alpha: tuple[int, int], beta: tuple[int, int], bits: int
) -> tuple[list[int], int]:
    """Approximate g(u) = (1 + αu)^k·(1 − βu)^n, where α and β are in [0, 1/2], each as (numerator, denominator).

    Returns the coefficients of a polynomial P, and an error E, both in units of 2^−bits. For |u| ≤ 1,
    |P(u) − g(u)| ≤ E·max g(u)/g(v), over v between 0 and u.
    """
    if k < -1 or n < -1 or not (0 <= 2 * alpha[0] <= alpha[1] != 0 and 0 <= 2 * beta[0] <= beta[1] != 0):
        raise OutsideDomain("the density's series needs k, n ≥ −1, and α and β in [0, 1/2]")
    # g solves D·g′ = N·g, with D = (1 + αu)(1 − βu) and N = kα − nβ − (k + n)αβu. So
    # (j + 1)·c[j+1] = (kα − nβ − (α − β)j)·c[j] + αβ(j − 1 − k − n)·c[j−1], here times all denominators.
    rise, fall, unit = mpz(alpha[0]) * beta[1], mpz(beta[0]) * alpha[1], mpz(alpha[1]) * beta[1]
    cross = mpz(alpha[0]) * beta[0]
    near, far = k * rise - n * fall, cross * (-1 - k - n)
    if (parts := near.denominator * far.denominator) != 1:
        near, far, rise, fall, unit, cross = (each * parts for each in (near, far, rise, fall, unit, cross))
    nears, fars = count(near.numerator, fall - rise), count(far.numerator, cross)
    previous, current = mpz(0), mpz(1) << bits
    coefficients = [current]
    for near, far, below in zip(nears, fars, count(unit, unit)):
        if current.bit_length() <= _NEGLIGIBLE_BITS and previous.bit_length() <= _NEGLIGIBLE_BITS:
            break
        previous, current = current, (near * current + far * previous) // below
        coefficients.append(current)
    # P solves the same equation but for a residual R = D·P′ − N·P, and (P/g)′ = R/(D·g).
    # Each rounding adds less than 1 to ∫|R|, and stopping leaves two more terms in R.
    left_over = abs(near * current + far * previous) + abs((far + cross) * current)
    residual = len(coefficients) + left_over // below
    # D ≥ 1/2 for |u| ≤ 1.
    return coefficients, 2 * int(residual)
