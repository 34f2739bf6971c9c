"""The scalar functions over NumPy arrays and pandas columns, as correctly rounded float64. See docs/rules/arrays.md."""

# Each is derived from its scalar function's declaration, and so are its types in __init__.pyi.

from exactbound.arrays.derived import ARRAY_FUNCTIONS
from exactbound.float64 import kernel

globals().update(ARRAY_FUNCTIONS)
__all__ = sorted(ARRAY_FUNCTIONS)

# Whether the compiled kernel is there. Without it the results are the same, and slower.
has_kernel = kernel.active is not None
