"""Jupyter notebooks, as `theus.source.notebooks` gives them."""

from theus.languages.spec import Language, Section, lazy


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
        syntax=lazy("notebook.syntax:SYNTAX"),
        modules=lazy("python.modules:PythonModules"),
        sections=_cells,
    ),
    Language(name="notebook-other", suffixes=(".ipynb",), sections=_cells),
)
