"""Sums over long columns at any precision, compiled or in Python with the same bits. See docs/long-sums.md."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactbound.float64.columns import Column, binary_parts
from exactbound.numerics import elementary
from exactbound.numerics.rational import Rational, rational
from exactbound.numerics.span import OutsideDomain, Span

try:
    from exactbound.float64 import _long_sums

    is_compiled = True
except ImportError:
    is_compiled = False

# None stands for a column of ones.
Pair: TypeAlias = tuple[Column | None, Column | None]
# For each place of base 256 and each digit, a product as (mantissa, exponent).
_Powers: TypeAlias = dict[int, dict[int, tuple[int, int]]]

# Elements times limbs in one compiled call, which then takes some hundredths of a second. Signals act between calls.
_CHUNK_LIMBS = 1 << 20
_PYTHON_CHUNK = 1 << 14
_GUARD = 32


def shortfall(limbs: int) -> Span:
    """[0, ε]: a reciprocal or a product that was cut to `limbs` limbs is at least 1/(1 + ε) of the true one."""
    return Span(0, 1, 1 - 64 * limbs, working_bits(limbs))


def working_bits(limbs: int) -> int:
    return 64 * limbs + _GUARD


def quotient_sums(pairs: Sequence[Pair], divisors: Column | None, size: int, limbs: int) -> list[Rational]:
    """Exactly Σ aᵢ·bᵢ·wᵢ for each pair (a, b), with the same wᵢ in all, and wᵢ ≤ 1/dᵢ ≤ (1 + ε)·wᵢ."""
    add_up = _compiled_products if is_compiled else _python_products
    sums = []
    for by_exponent in add_up(pairs, divisors, size, limbs):
        least = min(by_exponent, default=0)
        whole = sum(part << (exponent - least) for exponent, part in by_exponent.items())
        sums.append(rational(whole, 1, least - 64 * limbs - 63))
    return sums


def product_sums(pairs: Sequence[Pair], size: int) -> list[Rational]:
    """Exactly Σ aᵢ·bᵢ for each pair (a, b)."""
    # At one limb, the reciprocal of 1 is cut to 1 − 2^−64.
    return [each / rational(2**64 - 1, 1, -64) for each in quotient_sums(pairs, None, size, 1)]


def log_sum(weights: Column | None, mass: Rational, values: Column, limbs: int) -> Span:
    """Σ wᵢ·ln xᵢ, for weights wᵢ ≥ 0 whose sum is `mass`. Where wᵢ > 0, so must xᵢ be."""
    multiply_up = _compiled_powers if is_compiled else _python_powers
    bits = working_bits(limbs)
    result = Span.of(0, bits)
    for place, products in sorted(multiply_up(weights, values, limbs).items()):
        # The product of digit d is in d of the partial products, which stay the same from one digit in use to the next.
        partial = power = Span.of(1, bits)
        for digit, next_digit in pairwise([*sorted(products, reverse=True), 0]):
            mantissa, exponent = products[digit]
            partial *= Span(mantissa, mantissa, exponent, bits)
            power *= partial if digit - next_digit == 1 else partial ** (digit - next_digit)
        result += elementary.log(power).scaled(8 * place)
    # Each cut lowers a logarithm by at most ε, and the weights of all the cuts add up to the mass.
    return result + shortfall(limbs) * mass.enclose(bits)


def are_equal(a: Column, b: Column) -> bool:
    """Whether they hold the same numbers, whatever their types."""
    if a is b:
        return True
    if a.size != b.size or a.samples() != b.samples():
        return False
    if a.values.dtype == b.values.dtype and np.array_equal(a.bits, b.bits):
        return True
    # Then Σ (a − b)² = 0.
    squares_a, mixed, squares_b = product_sums([(a, a), (a, b), (b, b)], a.size)
    return squares_a == mixed == squares_b


def are_proportional(a: Column, mass_a: Rational, b: Column, mass_b: Rational) -> bool:
    """Whether a/mass_a = b/mass_b, where the masses are their sums, and above 0."""
    if any(x * mass_b != y * mass_a for x, y in zip(a.samples(), b.samples(), strict=True)):
        return False
    # This is the case of equality in the Cauchy–Schwarz inequality.
    squares_a, mixed, squares_b = product_sums([(a, a), (a, b), (b, b)], a.size)
    return mixed * mixed == squares_a * squares_b


def _chunks(columns: Sequence[Column | None], size: int, step: int) -> Iterator[tuple[int, list[NDArray[Any] | None]]]:
    for start in range(0, size, step):
        yield min(step, size - start), [None if each is None else each.values[start : start + step] for each in columns]


def _whole(row: NDArray[np.uint64]) -> int:
    return int.from_bytes(row.astype("<u8").tobytes(), "little")


def _compiled_products(pairs: Sequence[Pair], divisors: Column | None, size: int, limbs: int) -> list[dict[int, int]]:
    tables = np.zeros((len(pairs), _long_sums.PRODUCT_ROWS, limbs + 3), dtype=np.uint64)
    columns = [divisors, *(factor for pair in pairs for factor in pair)]
    for count, (below, *factors) in _chunks(columns, size, _CHUNK_LIMBS // limbs):
        _long_sums.add_products(tables, tuple(factors), below, count, limbs)
    sums: list[dict[int, int]] = [defaultdict(int) for _ in pairs]
    for pair, row in np.argwhere(tables.any(axis=2)).tolist():
        step, is_negative = divmod(row, 2)
        part = _whole(tables[pair, row])
        sums[pair][step + _long_sums.LEAST_PRODUCT_EXPONENT] += -part if is_negative else part
    return sums


def _compiled_powers(weights: Column | None, values: Column, limbs: int) -> _Powers:
    table = np.zeros((_long_sums.POWER_ROWS, limbs + 1), dtype=np.uint64)
    for count, (some_weights, some_values) in _chunks([weights, values], values.size, _CHUNK_LIMBS // limbs):
        _long_sums.multiply_powers(table, some_weights, some_values, count, limbs)
    exponents = table.view(np.int64)[:, limbs]
    powers: _Powers = defaultdict(dict)
    for row in np.flatnonzero(table[:, limbs - 1]).tolist():
        step, digit = divmod(row, 256)
        powers[step + _long_sums.LEAST_PLACE][digit] = _whole(table[row, :limbs]), int(exponents[row])
    return powers


def _rows(columns: Sequence[Column | None], size: int) -> Iterator[tuple[tuple[int, int], ...]]:
    for count, chunk in _chunks(columns, size, _PYTHON_CHUNK):
        yield from zip(*([(1, 0)] * count if each is None else binary_parts(each) for each in chunk), strict=True)


def _python_products(pairs: Sequence[Pair], divisors: Column | None, size: int, limbs: int) -> list[dict[int, int]]:
    sums: list[dict[int, int]] = [defaultdict(int) for _ in pairs]
    dividend = (1 << (64 * limbs + 63)) - 1
    for (divisor, twos), *factors in _rows([divisors, *(factor for pair in pairs for factor in pair)], size):
        if divisor <= 0:
            raise OutsideDomain("a divisor must be above 0")
        shift = 64 - divisor.bit_length()
        reciprocal = dividend // (divisor << shift)
        for by_exponent, (a, a_twos), (b, b_twos) in zip(sums, factors[::2], factors[1::2], strict=True):
            by_exponent[a_twos + b_twos - twos + shift] += a * b * reciprocal
    return sums


def _python_powers(weights: Column | None, values: Column, limbs: int) -> _Powers:
    powers: _Powers = defaultdict(dict)
    one = 1 << (64 * limbs - 1), 1 - 64 * limbs
    for (weight, position), (x, twos) in _rows([weights, values], values.size):
        if weight < 0 or x <= 0 < weight:
            raise OutsideDomain("a weight must be 0, or else it and its value must be above 0")
        for place, digit in enumerate((weight << position % 8).to_bytes(9, "little"), position // 8):
            if digit:
                mantissa, exponent = powers[place].get(digit, one)
                product = mantissa * x
                surplus = product.bit_length() - 64 * limbs
                powers[place][digit] = product >> surplus, exponent + twos + surplus
    return powers
