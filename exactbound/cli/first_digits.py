"""How closely a command first encloses a costly result. What it prints does not depend on that."""

from exactbound.cli.output import Output
from exactbound.inputs import DIGITS

# The compiled kernel gives this many even inside a formula, whose steps each ask for guard bits.
_FEW_DIGITS = 8
# With these few more, a rounding seldom has to refine its result.
_SPARE_DIGITS = 2


def first_digits(output: Output) -> int:
    shown = int(output.specification.strip("#.fg"))
    return _FEW_DIGITS if shown + _SPARE_DIGITS <= _FEW_DIGITS else DIGITS
