"""Inverts the binomial tail by one linear step, from the compiled kernel's root. That root is only a guess here."""

from exactbound.distributions.binomial.kernels.fraction import inverse_hazard, steps_for
from exactbound.distributions.binomial.kernels.stirling import term_at
from exactbound.distributions.compiled import full_span
from exactbound.numerics.span import OutsideDomain, Span

# One step doubles the bits of the guess, and no more.
_MOST_BITS = 144
_GUESS_BITS = 60
_ANCHOR_BITS = 100
# Next to the middle of a large sample the fraction is slower than the integral.
_MOST_STEPS = 400
# The precision loop asks for 8 bits more than it needs.
_SHORTFALL = 5


def close_root(k: int, m: int, level: Span, bits: int) -> tuple[Span, Span] | None:
    """The p with Pr[X ≤ k] = level, and 1 − p, for 0 < k < m; or None if this quick way gives too few bits."""
    guess = full_span(("limit_above", k, m, ("log_of_level", level)), _GUESS_BITS) if bits <= _MOST_BITS else None
    if guess is None:
        return None
    places = _ANCHOR_BITS - guess.magnitude
    hit = sum(guess.on_grid(-places)) >> 1
    if not k << places < m * hit < m << places:
        return None
    needed = max(bits - _SHORTFALL, 1)
    root = root_from(k, m, level, hit, places, needed)
    if root is None or not (root[0].has_bits(needed) and root[1].has_bits(needed)):
        return None
    return root


def root_from(k: int, m: int, level: Span, hit: int, places: int, bits: int) -> tuple[Span, Span] | None:
    """The root and its complement, from the anchor p = hit/2^places, if that is close to it."""
    miss, gap = (1 << places) - hit, m * hit - (k << places)
    if not (0 < k < m and gap > 0 and miss > 0):
        raise OutsideDomain("the anchor must lie between k/m and 1")
    # An error in the tail moves the root by that share of p or q, over the hazard, which is above the gap.
    tail_bits = max(bits - max(gap.bit_length() - 1 - places, 0), 8)
    steps = steps_for(k, m, hit, miss, tail_bits)
    found = inverse_hazard(k, m, hit, miss, steps, bits + 12) if steps <= _MOST_STEPS else None
    if found is None:
        return None
    term = term_at(k, m, hit, places, tail_bits + 4)
    if term.lo <= 0:
        return None
    # Moving to p + pqu lowers the tail by (m − k)·p·Pr[X = k]·∫g, for g(v) = (1 + qv)^k·(1 − pv)^n.
    weight = (m - k) * hit
    area = found - level / Span(term.lo * weight, term.hi * weight, term.exp - places, bits + 12)
    u = step_for(area, (gap >> places) + 1, m)
    if u is None:
        return None
    # The rest is exact, in units of 2^−(2·places + fine).
    fine = bits + 12
    least, most = (hit * miss * end for end in u.on_grid(-fine))
    hit, miss, exp = hit << places + fine, miss << places + fine, -2 * places - fine
    return Span(hit + least, hit + most, exp, fine), Span(miss - most, miss - least, exp, fine)


def step_for(area: Span, slope: int, bend: int) -> Span | None:
    """The u with ∫g = area from 0 to u, given |ln g(v)| ≤ slope·|v| + bend·v² for |v| ≤ 1/2, if it is small."""
    # With |area| < 2^size, |ln g| ≤ η := drift·2^(2·size + 2) for |v| ≤ 2^(size + 1).
    size = area.magnitude
    if size > -2:
        return None
    drift = (slope << -size - 1) + bend
    if drift.bit_length() + 2 * size + 2 > -1:
        return None
    # Then g > 1/2, so u is in that range, and u = area/g(v) is within 2η·|area| of the area.
    return area + Span(-drift, drift, 3 * size + 3, area.bits)
