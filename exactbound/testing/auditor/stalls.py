"""Keeps an audit of code that hangs or crashes from taking hours, by leaving out the cases likely to do it again."""

from dataclasses import dataclass, field

from exactbound.declarations.definitions import Definition
from exactbound.testing.calls import Arguments, counts_among


@dataclass
class Stalls:
    """After `allowed` stalls, a case is skipped if its counts are all at least those of one that stalled.

    Only a regime that has stalled itself loses cases. It has failed already, so no regime's verdict depends on this.
    """

    function: Definition
    allowed: int
    _sizes: list[tuple[int, ...]] = field(default_factory=list)
    _regimes: set[str] = field(default_factory=set)

    def add(self, regime: str, arguments: Arguments, *, answered: bool) -> None:
        """Note a costly call. A slow answer may be a busy machine's, so alone it is no stall."""
        if not answered:
            self._regimes.add(regime)
        if regime in self._regimes:
            self._sizes.append(counts_among(self.function, arguments))

    def rules_out(self, regime: str, arguments: Arguments) -> bool:
        if len(self._sizes) < self.allowed or regime not in self._regimes:
            return False
        counts = counts_among(self.function, arguments)
        return any(all(mine >= its for mine, its in zip(counts, size, strict=True)) for size in self._sizes)
