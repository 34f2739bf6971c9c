"""Test vectors, an audit of other implementations, and assertions for their tests. See docs/rules/audits.md."""

from exactbound.testing.assertions import assert_close, assert_safe
from exactbound.testing.auditor.report import AuditReport
from exactbound.testing.auditor.running import audit
from exactbound.testing.cases.regimes import REGIMES
from exactbound.testing.vector_sets.files import read_vectors
from exactbound.testing.vector_sets.generation import Vector, vectors
from exactbound.testing.vector_sets.strategies import vector_strategy

__all__ = [
    "REGIMES",
    "AuditReport",
    "Vector",
    "assert_close",
    "assert_safe",
    "audit",
    "read_vectors",
    "vector_strategy",
    "vectors",
]
