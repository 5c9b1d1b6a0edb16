"""What a memory file holds when it is first opened.

Invariant: a template is headings and comments alone, so it holds no note until it is filled in.
"""

import os

from theus.memory.notes import NoteFile

_NOTES = "<!-- Each bullet or paragraph is a note. Headings and comments are not. -->\n"
_IDENTITY = {
    "persona.md": """\
<!-- How an assistant should behave and sound. It opens each package of `theus context`.
     Write below this comment, the most important first. For example:
     Be brief, and say when you are unsure. -->
""",
    "user.md": """\
## Snapshot

<!-- Who you are, in a few lines. This section is in each package of `theus context`.
     For example: Backend developer, fluent in Go, new to React. -->

## Background

<!-- Anything more. It comes in when it bears on the task, or with `--full`. -->
""",
    "tools.md": """\
<!-- Your tools, and how to run them. This is in each package of `theus context`.
     Write below this comment, the most important first. For example:
     Run tests with `make test`. -->
""",
    "rules.md": """\
<!-- Rules for every project. They close each package of `theus context`.
     Write below this comment, the most important first. For example:
     Ask before adding a dependency. -->
""",
}


def template_of(file: NoteFile) -> str:
    name = os.path.basename(file.place)
    body = _IDENTITY.get(name, _NOTES) if file.kind == "instruction" else _NOTES
    return f"# {name.removesuffix('.md').capitalize()}\n\n{body}"
