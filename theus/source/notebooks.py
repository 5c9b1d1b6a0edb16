"""Read a Jupyter notebook as a script: its cells' text, each line where the JSON has it.

Invariant: outputs and attachments are never read. Prose becomes comments, each cell follows a
`# %%` line, and the first line names the kernel's language.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

HEADER, CELL = "# notebook:", "# %%"

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]:]', re.DOTALL)
_LANGUAGE_KEYS = (("metadata", "kernelspec", "language"), ("metadata", "language_info", "name"))


@dataclass
class _Cell:
    kind: str = "code"
    # Each piece of its source, with the line of the JSON that it is on.
    pieces: list[tuple[str, int]] = field(default_factory=list)


def as_script(text: str) -> str:
    """Raises ValueError if the text is no notebook."""
    cells: dict[int, _Cell] = {}
    language, is_notebook = "python", False
    for keys, holder, token, line in _strings(text):
        if keys in _LANGUAGE_KEYS:
            language = json.loads(token, strict=False).lower()
        elif keys[-2:-1] == ("cells",) and len(keys) <= 3:
            cell, is_notebook = cells.setdefault(holder, _Cell()), True
            if keys[-1] == "cell_type":
                cell.kind = json.loads(token, strict=False)
            elif keys[-1] in ("source", "input"):
                cell.pieces.append((json.loads(token, strict=False), line))
    if not is_notebook and '"cells"' not in text:
        raise ValueError("it has no cells")
    lines = [f"{HEADER} {' '.join(language.split())}"]
    for number, cell in enumerate(cells.values(), 1):
        _place(cell, number, lines)
    return "\n".join(lines).encode("utf-8", "replace").decode() + "\n"


def _place(cell: _Cell, number: int, lines: list[str]) -> None:
    """A cell that is saved on fewer lines than it has pushes the later ones down."""
    if not cell.pieces:
        return
    lines += [""] * (cell.pieces[0][1] - 2 - len(lines))
    lines.append(f"{CELL} cell {number}")
    source = "".join(piece for piece, _ in cell.pieces).replace("\r\n", "\n").replace("\0", " ")
    for line in source.removesuffix("\n").split("\n"):
        lines.append(line.replace("\r", " ") if cell.kind == "code" else f"# {line}".rstrip())


def _strings(text: str) -> Iterator[tuple[tuple[str, ...], int, str, int]]:
    """Each string that is a value: the keys to it, where its object starts, itself, its line."""
    keys: list[str] = []
    starts: list[int] = []
    pending: re.Match[str] | None = None
    line, counted = 1, 0
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token == ":" and pending and keys:
            keys[-1], pending = pending[0][1:-1], None
            continue
        if pending and 0 < len(keys) <= 3:
            line += text.count("\n", counted, pending.start())
            counted = pending.start()
            yield tuple(keys), starts[-1], pending[0], line
        pending = found if token[0] == '"' else None
        if token == "{":
            keys.append("")
            starts.append(found.start())
        elif token == "}" and keys:
            keys.pop()
            starts.pop()
    if keys:
        raise ValueError("it is cut short")
