"""A notebook's code is Python, once IPython's own syntax is out of the way."""

import re
from dataclasses import replace

from theus.languages.python.syntax import SYNTAX as PYTHON
from theus.source.notebooks import CELL

# These magics run the Python that follows them.
_RUNS_PYTHON = ("time", "timeit", "capture", "prun", "debug", "memit")
_TIMED = re.compile(rf"^(\s*)%(?:{'|'.join(_RUNS_PYTHON)})\s+(?:-\w\s*\d*\s+)*(?=[^\s-])")
_MAGIC = re.compile(r"^(\s*)(?:([\w, ]+=)\s*)?(?:%[a-zA-Z]|!(?!=)|\?\??\w|[\w.*]+\?\??\s*$).*")


def _without_magics(text: str) -> str:
    lines, is_foreign, continues = [], False, False
    for line in text.split("\n"):
        if line.startswith(f"{CELL} cell "):
            is_foreign = continues = False
            line = ""
        elif line.startswith("%%"):
            is_foreign, line = not line[2:].startswith(_RUNS_PYTHON), ""
        elif is_foreign or continues:
            continues, line = continues and line.endswith("\\"), ""
        elif magic := _MAGIC.match(line := _TIMED.sub(r"\1", line)):
            continues = line.endswith("\\")
            line = magic[1] + (f"{magic[2]} None" if magic[2] else "pass")
        lines.append(line)
    return "\n".join(["", *lines[1:]])


SYNTAX = replace(PYTHON, prepare=_without_magics)
