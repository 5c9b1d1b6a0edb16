"""`theus memory edit`, and the selector of memory files."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

import click

from theus.cli import editor, options, prompts, streams, values
from theus.cli.opening import opened
from theus.errors import TheusError
from theus.text.terminal import counted

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from theus.memory.notes import NoteFile

_PURPOSES = {
    "project": "private facts about this project",
    "log": "this project's private log",
    "global": "private facts for every project",
    "persona": "how an assistant should behave",
    "user": "who you are",
    "tools": "the tools that you use",
    "rules": "rules for every project",
    "team": "shared through the repository",
}
_FACTS = "facts"


def _files_and_notes(
    context: click.Context, parameter: click.Parameter, typed: str
) -> list["CompletionItem"]:
    return values.described(_PURPOSES, typed) or values.note_ids(context, parameter, typed)


@click.command("edit")
@click.argument("name", metavar="[FILE]", required=False, shell_complete=_files_and_notes)
@options.root
@click.option("--path", "only_path", is_flag=True, help="Print the file's path; open no editor.")
@options.output_format()
def edit(name: str | None, root: str | None, only_path: bool, format_name: str) -> None:
    """Open a memory file in your editor.

    FILE is project, log, global, persona, user, tools, rules, team, or a note's id. Without it,
    you pick from a list. A missing file is created. The editor is $VISUAL, else $EDITOR.

    \b
    Examples:
      theus memory edit rules
      EDITOR="code --wait" theus memory edit team
    """
    with opened(root, anywhere=True) as project:
        counts = project.note_files()
        file = _pick(counts) if name is None else _named(name, counts) or project.file_of_note(name)
    if file is None:
        if name is None:
            return
        raise TheusError(
            f"There is no memory file or note {name!r}. Use one of: {', '.join(_PURPOSES)}."
        )
    if not (only_path or prompts.has_terminal()) and editor.needs_terminal():
        raise TheusError(
            "There is no terminal for an editor. "
            f"Run 'theus memory edit {name} --path' and open that file, or use 'theus remember'."
        )
    command = None if only_path else editor.editor_command()
    created = project.ensure_note_file(file)
    if command:
        editor.edit(command, file.path)
    count = project.note_files().get(file) or 0
    line = file.path + ("" if only_path else f": {counted(count, 'note')}")
    streams.write_result(
        format_name, {"path": file.path, "created": created, "notes": count}, [line]
    )


def _pick(counts: Mapping["NoteFile", int | None]) -> "NoteFile | None":
    if not prompts.has_terminal():
        raise TheusError(
            "There is no terminal to pick a file in. Run 'theus memory edit FILE' "
            f"({', '.join(_PURPOSES)}), 'theus memory list' or 'theus remember TEXT'."
        )
    # Each team note has a file of its own, and is opened by its id.
    files = [file for file in counts if file.scope != "team" or _name_of(file) == "team"]
    rows = [
        (
            _name_of(file),
            "new" if (count := counts[file]) is None else counted(count, "note"),
            _PURPOSES.get(_name_of(file), ""),
        )
        for file in files
    ]
    picked = prompts.select("Memory files:", rows)
    return None if picked is None else files[picked]


def _named(name: str, counts: Mapping["NoteFile", int | None]) -> "NoteFile | None":
    wanted = name.removesuffix(".md").casefold()
    spellings = (
        (file, (_name_of(file), _stem(file), f"{file.scope}/{_stem(file)}")) for file in counts
    )
    return next((file for file, names in spellings if wanted in map(str.casefold, names)), None)


def _name_of(file: "NoteFile") -> str:
    stem = _stem(file)
    if stem == _FACTS:
        return file.scope
    is_standard = (file.scope, file.kind) in (("project", "summary"), ("global", "instruction"))
    return stem if is_standard else f"{file.scope}/{stem}"


def _stem(file: "NoteFile") -> str:
    return os.path.splitext(os.path.basename(file.path))[0]
