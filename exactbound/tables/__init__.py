"""Tables of bounds in which every printed digit is safe, and their certificates. See docs/rules/tables.md."""

from exactbound.tables.certified import CertifiedTable
from exactbound.tables.comparing import compare
from exactbound.tables.lookup import grid
from exactbound.tables.results_table import table

__all__ = ["CertifiedTable", "compare", "grid", "table"]
