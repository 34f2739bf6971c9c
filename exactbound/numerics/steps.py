"""Recipes for a user's own arithmetic, which may be thousands of operations deep and use each value many times.

A step remembers its spans, and is evaluated in a loop. docs/numerics.md says why that is sound.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from exactbound.numerics.expressions import Multiple, Sum, linear_terms, multiply, total
from exactbound.numerics.rational import ONE, Rational
from exactbound.numerics.real import Complement, Infinite, Real
from exactbound.numerics.span import Span
from exactbound.numerics.sums import SHORT_BITS, full_sums

Operation: TypeAlias = Callable[..., Real]

# Each operation asks its operands for some bits more than it was asked for. Remembered spans answer that too,
# or the precision would grow with the depth.
_SLACK = 64
_GUARD = 32
# Products and functions are put in exact terms only up to this many of them, counted with their repeats.
_MAX_EXPANDED_SIZE = 48


class _Spans(NamedTuple):
    bits: int  # that were asked for
    value: Span
    rest: Span


class Step(Real):
    """The number `inner`, which is `operation` of `operands`. Each of those is a Step, rational or infinite."""

    def __init__(self, inner: Real, operation: Operation, operands: tuple[Real, ...]) -> None:
        self.inner, self.operation, self.operands = inner, operation, operands
        self.earlier = tuple(each for each in operands if isinstance(each, Step))
        self.size: int = min(sum(each.size for each in self.earlier), _MAX_EXPANDED_SIZE + 1)
        if self.earlier and not self._is_linear:
            self.size += 1
        self._form = inner.inside_unit, inner.above_one, inner.known_sign
        self._spans: _Spans | None = None

    @property
    def inside_unit(self) -> bool:
        return self._form[0]

    @property
    def above_one(self) -> bool:
        return self._form[1]

    @property
    def known_sign(self) -> int | None:
        return self._form[2]

    def enclose(self, bits: int) -> Span:
        return self.split(bits)[0]

    def split(self, bits: int) -> tuple[Span, Span]:
        if self._spans is None or self._spans.bits + _SLACK < bits:
            for each in _in_order(self, lambda step: step._spans is None or step._spans.bits < bits):
                each._spans = _Spans(bits, *each.inner.split(bits))
        spans = self._spans
        assert spans is not None
        kept = min(bits, spans.bits) + _GUARD
        return spans.value.at(kept), spans.rest.at(kept)

    def expanded(self) -> Real:
        """Sums and multiples of any depth become one flat sum."""
        weights: dict[Real, list[Rational]] = defaultdict(list, {self: [ONE]})
        terms: list[Real] = []
        # In this order a step comes after all that use it, so its whole weight is known.
        for each in reversed(list(_in_order(self, lambda step: step._is_linear))):
            for weight in full_sums(weights.pop(each, [])):
                for part, atom in linear_terms(weight, each.inner):
                    weights[atom].append(part)
        for atom, parts in weights.items():
            if left := full_sums(parts):
                is_small = isinstance(atom, Step) and atom.size <= _MAX_EXPANDED_SIZE
                exact = atom.inner.expanded() if isinstance(atom, Step) and is_small else atom
                terms += [multiply(weight, exact) for weight in left]
        return total(terms, full_sums)

    def complement(self) -> Real:
        return self.operands[0] if self.operation is Complement else step(Complement, self)

    @property
    def _is_linear(self) -> bool:
        # A rational over a step is a multiple too, but of its reciprocal.
        is_multiple = isinstance(self.inner, Multiple) and isinstance(self.inner.inner, Step)
        return is_multiple or (bool(self.earlier) and isinstance(self.inner, Sum | Complement))

    def __reduce__(self) -> tuple[Callable[..., Real], tuple[object, ...]]:
        # Pickling nested steps would recurse as deep as they go.
        places: dict[Real, int] = {}
        program = []
        for each in _in_order(self, lambda _: True):
            program.append((each.operation, tuple(places.get(operand, operand) for operand in each.operands)))
            places[each] = len(places)
        return _replayed, (program,)


def first_step(number: Real, known: Span | None = None, bits: int = 0) -> Real:
    """The number as an operand. `known` is a span that holds it, to about `bits` bits."""
    if isinstance(number, Step | Rational | Infinite):
        return number
    made = Step(number, first_step, (number,))
    if known is not None:
        made._spans = _Spans(bits, known, 1 - known.at(bits + _GUARD))
    return made


def step(operation: Operation, *operands: Real) -> Real:
    """The result of an operation on operands from `first_step` or from here."""
    inner = operation(*operands)
    if isinstance(inner, Step | Infinite):
        return inner
    # Folding on with a long rational would be quadratic in a sum, and exponential in repeated squaring.
    if isinstance(inner, Rational) and inner.core_bits <= SHORT_BITS:
        return inner
    return Step(inner, operation, operands)


def _in_order(last: Step, is_wanted: Callable[[Step], bool]) -> Iterator[Step]:
    """The wanted steps that `last` reaches through wanted steps, each once and after its operands."""
    seen: set[Step] = set()
    pending = [(last, False)]
    while pending:
        current, is_ready = pending.pop()
        if is_ready:
            yield current
        elif current not in seen and is_wanted(current):
            seen.add(current)
            pending.append((current, True))
            pending += [(each, False) for each in current.earlier]


def _replayed(program: list[tuple[Operation, tuple[Real | int, ...]]]) -> Real:
    made: list[Real] = []
    for operation, operands in program:
        made.append(step(operation, *(made[each] if isinstance(each, int) else each for each in operands)))
    return made[-1]
