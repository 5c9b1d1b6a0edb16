"""Jupyter notebooks, as `theus.source.notebooks` gives them."""

from typing import TYPE_CHECKING

from theus.languages.spec import Language, Section

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax


def _syntax() -> "Syntax":
    from theus.languages.notebook.syntax import SYNTAX

    return SYNTAX


def _modules() -> "ModuleRules":
    from theus.languages.python.modules import PythonModules

    return PythonModules()


def _cells(text: str) -> list[Section]:
    from theus.source.notebooks import CELL

    return [
        Section(line.removeprefix(CELL).strip(), 1, number)
        for number, line in enumerate(text.split("\n"), 1)
        if line.startswith(f"{CELL} cell ")
    ]


def _runs_python(text: str) -> bool:
    return "python" in text.partition("\n")[0]


LANGUAGES = (
    Language(
        name="notebook",
        suffixes=(".ipynb",),
        claims=_runs_python,
        syntax=_syntax,
        modules=_modules,
        sections=_cells,
    ),
    Language(name="notebook-other", suffixes=(".ipynb",), sections=_cells),
)
