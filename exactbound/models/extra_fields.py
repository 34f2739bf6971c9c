"""Gives a bound the extra fields of a subclass."""

from dataclasses import fields
from typing import Any, TypeVar

from exactbound.results.enclosure import Bound

_Extended = TypeVar("_Extended", bound=Bound)


def extended(plain: Bound, kind: type[_Extended], **more: Any) -> _Extended:
    return kind(**{field.name: getattr(plain, field.name) for field in fields(Bound)} | more)
