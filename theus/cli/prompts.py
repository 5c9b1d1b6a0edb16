"""Ask the user at a terminal. Questions go to standard error, like all that is not the result."""

import sys
from collections.abc import Sequence

from theus.cli import streams
from theus.text.terminal import printable_line


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def select(title: str, rows: Sequence[Sequence[str]]) -> int | None:
    """The index of the row that is picked by its number or first cell, or None for none."""
    numbered = [(f"{number:>3}", *row) for number, row in enumerate(rows, start=1)]
    streams.tell_all([title, *streams.columns(numbered)])
    choices = {row[0].casefold(): index for index, row in enumerate(rows)}
    choices |= {str(index + 1): index for index in range(len(rows))} | {"": 0}
    while (answer := _ask("Number or name (Enter for 1, q to quit): ")) not in (None, "q"):
        if answer in choices:
            return choices[answer]
        streams.tell(printable_line(f"There is no {answer!r}. Pick from 1 to {len(rows)}."))
    return None


def confirm(question: str) -> bool:
    return _ask(f"{question} [y/N] ") in ("y", "yes")


def _ask(prompt: str) -> str | None:
    """None at the end of input."""
    print(prompt, end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.buffer.readline()):
        streams.tell("")
        return None
    return line.decode(sys.stdin.encoding, "replace").strip().casefold()
