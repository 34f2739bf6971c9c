from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# None stands for a column of ones.
_Values: TypeAlias = NDArray[Any] | None

PRODUCT_ROWS: int
LEAST_PRODUCT_EXPONENT: int
POWER_ROWS: int
LEAST_PLACE: int

def add_products(
    tables: NDArray[np.uint64], factors: tuple[_Values, ...], divisors: _Values, size: int, limbs: int, /
) -> None: ...
def multiply_powers(table: NDArray[np.uint64], weights: _Values, values: _Values, size: int, limbs: int, /) -> None: ...
