"""A pandas DataFrame with a row for each result."""

import math
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from exactbound.errors import MissingExtra
from exactbound.results.enclosure import Side
from exactbound.tables.model import Contents
from exactbound.tables.rendering.caption import caption
from exactbound.tables.rendering.plot import observed_value
from exactbound.tables.rendering.records import rows

if TYPE_CHECKING:
    from pandas import DataFrame

_BOUNDS: dict[str, Side] = {
    "lower": "lower",
    "upper": "upper",
    "difference_lower": "lower",
    "difference_upper": "upper",
}


def frame(contents: Contents) -> "DataFrame":
    try:
        from pandas import DataFrame
    except ImportError:
        raise MissingExtra("to_frame()", "pandas") from None

    result = DataFrame([_record(contents, index, row) for index, row in enumerate(rows(contents))])
    result.attrs = {"caption": caption(contents), "quantity": contents.quantity, "percent": contents.percent}
    return result


def _record(contents: Contents, index: int, row: dict[str, Any]) -> dict[str, Any]:
    entry = contents.lines[index].entry
    fewest, most = entry.errors or (None, None)
    record: dict[str, Any] = {key: row[key] for key in ("name", "variant", "dataset", "slice") if key in row}
    record |= {"theorem": entry.theorem.name, "examples": entry.examples, "fewest_errors": fewest, "most_errors": most}
    record |= {**entry.inputs, "delta": entry.delta or contents.delta, "observed": observed_value(contents, entry)}
    record |= {key: _outward(row[key], side) for key, side in _BOUNDS.items() if key in row}
    return record | {key: row[key] for key in ("paired", "bold") if key in row}


def _outward(printed: str | None, side: Side) -> float:
    """The nearest float on the bound's safe side."""
    if printed is None:
        return math.nan
    nearest = float(printed)
    exact, held = Decimal(printed), Decimal.from_float(nearest)
    is_safe = held >= exact if side == "upper" else held <= exact
    return nearest if is_safe else math.nextafter(nearest, math.inf if side == "upper" else -math.inf)
