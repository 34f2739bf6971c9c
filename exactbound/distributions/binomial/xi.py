"""ξ(m) = Σ C(m, k)·(k/m)^k·(1 − k/m)^(m−k), the best constant in the PAC-Bayes bound."""

from dataclasses import dataclass

from exactbound.distributions.binomial.kernels.tail_ratio import tail_ratio
from exactbound.distributions.binomial.kernels.xi_series import xi_by_series
from exactbound.numerics.rational import rational
from exactbound.numerics.real import Real
from exactbound.numerics.span import OutsideDomain, Span

_EXACT_UP_TO = 1000


@dataclass(frozen=True)
class Xi(Real):
    """By Abel's identity, ξ(m) = 1 + m/m + m(m − 1)/m² + m(m − 1)(m − 2)/m³ + …"""

    m: int

    def __post_init__(self) -> None:
        if self.m < 1:
            raise OutsideDomain("ξ(m) needs m ≥ 1")

    @property
    def above_one(self) -> bool:
        return True

    def enclose(self, bits: int) -> Span:
        return xi_by_series(self.m, bits) or self._by_tail_ratio(bits)

    def _by_tail_ratio(self, bits: int) -> Span:
        # That is the binomial tail ratio S for k = m and ρ = n/m, but for factors n/(n + 1 + i), i ≤ m.
        # So S ≤ ξ ≤ S·(1 + (m + 1)/n)^m, and with ρ = 2^twos the last factor is below 1 + 2^−bits.
        twos = bits + self.m.bit_length() + 1
        ratio = tail_ratio(self.m, self.m << twos, Span(1, 1, twos, bits), bits)
        return ratio + ratio.scaled(-bits).from_zero()

    def expanded(self) -> Real:
        if self.m > _EXACT_UP_TO:
            return self
        numerator = denominator = 1
        for factor in range(1, self.m + 1):
            denominator *= self.m
            numerator = denominator + factor * numerator
        return rational(numerator, denominator)
