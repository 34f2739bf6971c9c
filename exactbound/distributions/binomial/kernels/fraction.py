"""The hazard R_0 = (m − k)·p·Pr[X = k]/Pr[X ≤ k], by a continued fraction, for an exact p with d = mp − k > 0.

R_j = d + j(1 + q) + (j + 1)(k − j)q/R_(j+1). The compiled kernel gives a far R_j, and integer steps damp its error.
Here p and q are in the proportion of the whole numbers `hit` and `miss`.
"""

import math

from gmpy2 import mpz

from exactbound.distributions.compiled import full_span
from exactbound.numerics.span import OutsideDomain, Span

_KERNEL_BITS = 68
_KERNEL_COUNTS = 1 << 53
# A little more than the kernel's operands hold.
_OPERAND_BITS = 112
# A call of the kernel takes as long as this many steps.
_STEPS_PER_CALL = 40


def steps_for(k: int, m: int, hit: int, miss: int, bits: int) -> int:
    """About how many steps give `bits` bits, up to all k. It only chooses the method and its length."""
    if k <= _STEPS_PER_CALL or m >= _KERNEL_COUNTS:
        return k
    total = hit + miss
    q = max(miss / total, 1e-100)
    deviation = math.sqrt(k * q)
    z = max((m * hit - k * total) / total / deviation, 1e-100)
    # x² steps damp an error by about 2zx + cx³ − 1.5z nats. One step of Newton's method finds x.
    nats, c = max(bits - _KERNEL_BITS, 1) * math.log(2), (1 + q) / (1.5 * deviation)
    goal = nats + 1.5 * z
    x = min(goal / (2 * z), (goal / c) ** (1 / 3))
    x = (goal + 2 * c * x**3) / (2 * z + 3 * c * x * x)
    steps = int(x * x + nats / 8) + 1
    return steps if steps + _STEPS_PER_CALL < k else k


def inverse_hazard(k: int, m: int, hit: int, miss: int, steps: int, bits: int) -> Span | None:
    """1/R_0 from R_steps, or None if that needs the kernel and it has none. Each step rounds to 2^−bits of R_0."""
    total = hit + miss
    gap = m * hit - k * total
    if not (0 <= steps <= k < m and gap > 0 and miss > 0):
        raise OutsideDomain("the fraction needs k < mp < m, and has only k steps")
    # In units of 2^−extra/total, the coefficients are whole.
    extra = max(bits - gap.bit_length(), 0)
    slope, weight = mpz(total + miss) << extra, mpz(miss * total) << 2 * extra
    low = high = base = (gap << extra) + steps * slope
    if steps < k:
        p, q = Span.ratio(hit, total, _OPERAND_BITS), Span.ratio(miss, total, _OPERAND_BITS)
        far = full_span(("fraction", k, m, p, q, steps), 1)
        if far is None:
            return None
        least, high = (far * total).on_grid(-extra)
        # No term is negative, so R_j is at least its first, which is above 0.
        low = max(least, base)
    for j in range(steps, 0, -1):
        base -= slope
        above = weight * (j * (k + 1 - j))
        low, high = base + above // high, base + above // low + 1
    shift = bits + high.bit_length()
    return Span(int((total << shift) // high), int((total << shift) // low) + 1, extra - shift, bits)
