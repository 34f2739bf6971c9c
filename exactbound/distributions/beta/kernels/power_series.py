"""The power series at x = 0: I = K·x^a·(1 + a·Σ), where Σ adds T_j/(a + j) over j ≥ 1, and T_j = T_(j−1)·(x − bx/j)."""

from gmpy2 import mpz

from exactbound.numerics.span import Imprecise, Span


def power_sum(a: Span, b: Span, x: Span, bits: int) -> Span:
    """Σ to within about 2^−bits, for x ≤ 3/4. Its cost grows with bx."""
    if min(a.lo, b.lo, x.lo) < 0 or (4 * x.upper() - 3).hi > 0:
        raise Imprecise
    z = b * x
    most = z.on_grid(0)[1]
    # No product of the multipliers x − z/j exceeds e^z < 2^growth in size.
    growth = 3 * most // 2 + 1
    negligible = growth + bits.bit_length() + 2
    places = bits + negligible + 2
    (a_lo, a_hi), (x_lo, x_hi), (z_lo, z_hi) = a.on_grid(-places), x.on_grid(-places), z.on_grid(-places)
    one, rise, fall = mpz(1) << places, mpz(x_lo), mpz(z_lo)
    term, below, total, count = one, mpz(a_lo), mpz(0), 0
    while term.bit_length() > negligible or count < 2 * most:
        count += 1
        below += one
        term = term * (rise - fall // count) >> places
        total += (term << places) // below
    # A step errs by the spans' widths and two roundings, so T_j errs by at most j·drift·2^growth units.
    drift = (x_hi - x_lo) + (z_hi - z_lo) + 2
    # The width of a, over (a + 1)², moves 1/(a + j) by no more than this.
    sway = (a_hi - a_lo) // ((a_lo >> places) + 1) ** 2 + 1
    each_term = (drift + sway << growth) + 1
    # The later multipliers are at most 3/4, so the rest is at most 3·|T_count|/count.
    error = count * each_term + 3 * (abs(term) + (drift << growth))
    return Span(int(total - error), int(total + error), -places, places + growth)
