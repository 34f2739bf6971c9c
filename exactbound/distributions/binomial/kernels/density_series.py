"""The Taylor polynomial of the scaled beta density, with a bound on its error."""

from itertools import count

from gmpy2 import mpz

from exactbound.numerics.span import OutsideDomain

# Rounding down keeps the coefficients from reaching 0, but they do settle within 3 units of it.
_NEGLIGIBLE_BITS = 2


def density_series(k: int, n: int, alpha: tuple[int, int], beta: tuple[int, int], bits: int) -> tuple[list[int], int]:
    """Approximate g(u) = (1 + αu)^k·(1 − βu)^n, where α and β are in [0, 1/2], each as (numerator, denominator).

    Returns the coefficients of a polynomial P, and an error E, both in units of 2^−bits. For |u| ≤ 1,
    |P(u) − g(u)| ≤ E·max g(u)/g(v), over v between 0 and u.
    """
    if k < 0 or n < 0 or not (0 <= 2 * alpha[0] <= alpha[1] != 0 and 0 <= 2 * beta[0] <= beta[1] != 0):
        raise OutsideDomain("the density's series needs k, n ≥ 0, and α and β in [0, 1/2]")
    # g solves D·g′ = N·g, with D = (1 + αu)(1 − βu) and N = kα − nβ − (k + n)αβu. So
    # (j + 1)·c[j+1] = (kα − nβ − (α − β)j)·c[j] + αβ(j − 1 − k − n)·c[j−1], here times both denominators.
    rise, fall, unit = mpz(alpha[0]) * beta[1], mpz(beta[0]) * alpha[1], mpz(alpha[1]) * beta[1]
    cross = mpz(alpha[0]) * beta[0]
    nears, fars = count(k * rise - n * fall, fall - rise), count(cross * (-1 - k - n), cross)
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
