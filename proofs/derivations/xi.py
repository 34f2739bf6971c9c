"""The engine: ξ(m)

exactbound/distributions/binomial/xi.py sums Abel's form of ξ(m), as the limit of a binomial tail ratio.
"""

from exactbound.distributions.binomial.xi import Xi
from exactbound.results.enclosure import enclosure
from proofs.checker.calculus import product, total
from proofs.checker.domains import each, whole
from proofs.checker.functions import let
from proofs.notation import i, j, m, n, x, xi
from proofs.spot_checks import SpotCheck
from proofs.steps import cited, holds, with_control

abel = total(product((m - i) / m, i, 0, j - 1), j, 0, m)
rho, shrink = let("ρ", n / m), n / (n + 2 + i)
terms = [whole(i, 0), whole(m, i + 1), whole(n, 1)]

STEPS = [
    cited("Abel's identity: ξ(m) = 1 + m/m + m(m − 1)/m² + m(m − 1)(m − 2)/m³ + …, for every m."),
    *with_control(
        holds("That identity, directly.", xi(m) == abel, given=[each(m, 1, 40)]),
        "The same without its first term.",
        xi(m) == total(product((m - i) / m, i, 0, j - 1), j, 1, m),
    ),
    holds(
        "With k = m, the ratios of the tail are those of Abel's sum, times a factor just below 1.",
        (m - i) * rho / (n + 2 + i) == (m - i) / m * shrink,
        shrink < 1,
        shrink >= 1 / (1 + (m + 1) / n),
        given=terms,
    ),
    cited("A term has at most m such factors, so S ≤ ξ(m) ≤ S·(1 + (m + 1)/n)^m."),
    SpotCheck("Xi, as a tail ratio", x == xi(m), [whole(m, 1)], lambda m: Xi(m).enclose(80)),
    SpotCheck("Xi, as a fraction", x == xi(m), [whole(m, 1)], lambda m: enclosure(Xi(m).expanded(), 30)),
]
