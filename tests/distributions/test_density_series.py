from fractions import Fraction
from random import Random

from exactbound.distributions.binomial.kernels.density_series import density_series


def test_the_polynomial_is_within_its_stated_error():
    rng, points = Random(0), [Fraction(j, 4) for j in range(5)]
    for _ in range(1500):
        k, n, bits = rng.randint(1, 40), rng.randint(1, 40), rng.randint(1, 12)
        alpha, beta = (Fraction(rng.randint(0, 16), rng.choice((32, 33, 500))) for _ in range(2))
        coefficients, error = density_series(k, n, alpha.as_integer_ratio(), beta.as_integer_ratio(), bits)
        for way in (1, -1):
            # g is log-concave, so its least value on a range is at an end.
            for u in (way * point for point in points):
                g = (1 + alpha * u) ** k * (1 - beta * u) ** n
                polynomial = sum(int(c) * u**j for j, c in enumerate(coefficients))
                assert abs(polynomial - g * 2**bits) <= error * max(g, 1), (k, n, alpha, beta, bits, u)


def test_the_error_covers_the_residual_that_the_proof_integrates():
    rng = Random(1)
    for _ in range(1500):
        k, n, bits = rng.randint(1, 300), rng.randint(1, 300), rng.randint(0, 12)
        alpha, beta = (Fraction(rng.randint(0, 16), rng.choice((32, 200))) for _ in range(2))
        found, error = density_series(k, n, alpha.as_integer_ratio(), beta.as_integer_ratio(), bits)
        c = [*map(int, found), 0, 0, 0]
        # The coefficients of D·P′ − N·P, multiplied out; c[−1] is 0.
        residual = (
            (j + 1) * c[j + 1]
            + (alpha - beta) * j * c[j]
            - alpha * beta * (j - 1) * c[j - 1]
            - (k * alpha - n * beta) * c[j]
            + (k + n) * alpha * beta * c[j - 1]
            for j in range(len(found) + 1)
        )
        assert 2 * sum(abs(r) / (j + 1) for j, r in enumerate(residual)) <= error
