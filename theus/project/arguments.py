"""Check what a caller of the API passes, which no command line has checked."""

from collections.abc import Sequence
from typing import get_args

from theus.errors import TheusError
from theus.memory.notes import Scope


def at_least(least: int, **numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < least:
            raise TheusError(f"{name} is {number}. Make it {least} or more.")


def check_scope(scope: str | None) -> None:
    if scope is not None and scope not in get_args(Scope):
        raise TheusError(f"There is no scope {scope!r}. Use one of: {', '.join(get_args(Scope))}.")


def several(values: Sequence[str]) -> Sequence[str]:
    """A lone string is a sequence too, but its letters are never what was meant."""
    return [values] if isinstance(values, str) and values else values
