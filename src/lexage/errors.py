"""The one exception that bad input raises, and the checks that most options share."""

from collections.abc import Collection


class LexageError(ValueError):
    """Bad input. The message is one line that gives the value, the cause and the remedy."""


def require_one_of(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise LexageError(f"unknown {name} {value!r}: choose from {', '.join(choices)}")


def require_same_language(kind: str, saved: str, asked: str | None) -> None:
    if asked not in (None, saved):
        raise LexageError(f"the {kind}'s language is {saved}, not {asked}; choose another {kind}")


def require_at_least(minimum: float, **options: float) -> None:
    for name, value in options.items():
        if not value >= minimum:
            raise LexageError(f"{name.replace('_', '-')} must be at least {minimum}, not {value}")
