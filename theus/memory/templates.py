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
<!-- Who you are. What stands before the first sub-heading is your snapshot, which is in each
     package of `theus context`. Later sections come in when they bear on the task.
     Write below this comment. For example:
     Backend developer, at home in databases, new to the browser. -->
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
