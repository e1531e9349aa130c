"""Sharing a call's keyword options out among the dataclasses that they belong to."""

from dataclasses import fields
from typing import Any


def take_fields(kind: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Remove from `options`, and return, those that are fields of this dataclass."""
    return {item.name: options.pop(item.name) for item in fields(kind) if item.name in options}
