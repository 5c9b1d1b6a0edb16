"""What Tab offers: commands, their options and values, names, and the ids of notes.

Invariant: nothing that a terminal obeys reaches the menu or the line, whatever a repository holds.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import click
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from theus.cli.shell.commands import COMMANDS, click_command, options_of, takes_text
from theus.cli.shell.parsing import split
from theus.errors import TheusError
from theus.text.terminal import printable_line

if TYPE_CHECKING:
    from theus.project import Project

# What to insert, and a few words on it.
_Offer = tuple[str, str]

# An open quote and all after it, else the last word.
_LAST_WORD = re.compile(r"""(?<!\S)(?:"[^"]*|'[^']*|\S*)$""")
_WORD_IN_TEXT = re.compile(r"""[^\s`"'(]*$""")
_MOST_NAMES = 500
_HINT_WIDTH = 56
_NOT_OFFERED = ("--root", "--batch")


class LineCompleter(Completer):
    def __init__(self, project: "Project") -> None:
        self._project = project

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        # What cannot be read is not offered; the command itself says why.
        with suppress(TheusError, OSError):
            typed, offers = self._offers(document.text_before_cursor.lstrip())
            for text, hint in offers:
                if text == printable_line(text):
                    hint = printable_line(" ".join(hint.split()))[:_HINT_WIDTH]
                    yield Completion(text, -len(typed), display_meta=hint)

    def _offers(self, line: str) -> tuple[str, Iterable[_Offer]]:
        """The end of `line` that is to be replaced, and what may replace it."""
        if not line.startswith("/"):
            return self._in_text(line)
        typed = _last(_LAST_WORD, line)
        before = [word.text for word in split(line[: len(line) - len(typed)])]
        if not before or before == ["/help"]:
            slash = "" if before else "/"
            return typed, _fitting(typed, ((slash + n, row[1]) for n, row in COMMANDS.items()))
        if (command := click_command(before[0][1:])) is None:
            return typed, ()
        if isinstance(command, click.Group):
            command = next((command.commands[w] for w in before if w in command.commands), command)
        options = options_of(command)
        if (option := options.get(before[-1])) and not option.is_flag:
            return typed, self._values(option, typed)
        if typed.startswith("-"):
            flags = ((flag, each.help or "") for flag, each in options.items())
            return typed, _fitting(typed, (each for each in flags if each[0] not in _NOT_OFFERED))
        if isinstance(command, click.Group):
            inner = command.commands.items()
            return typed, _fitting(
                typed, ((n, c.get_short_help_str(_HINT_WIDTH)) for n, c in inner)
            )
        if takes_text(command):
            return self._in_text(line)
        argument = next((each for each in command.params if isinstance(each, click.Argument)), None)
        if argument and command.name == "edit":
            from theus.cli.memory.editing import PURPOSES

            return typed, _fitting(typed, PURPOSES.items())
        return typed, self._values(argument, typed) if argument else ()

    def _in_text(self, line: str) -> tuple[str, Iterable[_Offer]]:
        typed = _last(_WORD_IN_TEXT, line)
        return typed, [(name, "") for name in self._names(typed)] if typed else ()

    def _values(self, parameter: click.Parameter, typed: str) -> Iterable[_Offer]:
        if isinstance(parameter.type, click.Choice):
            return _fitting(typed, ((str(choice), "") for choice in parameter.type.choices))
        if parameter.name in ("ids", "note_id", "replaces"):
            return self._project.note_ids(typed).items()
        if parameter.name in ("name", "names", "start", "goal", "about", "paths"):
            names = self._names(typed.lstrip("\"'"))
            if parameter.name == "paths":
                names = [name for name in names if "/" in name or "." in name]
            return [(_quoted(name), "") for name in names]
        if parameter.name == "path":
            files = PathCompleter(expanduser=True).get_completions(Document(typed), CompleteEvent())
            return [(_quoted(typed + each.text), "") for each in files]
        return ()

    def _names(self, prefix: str) -> list[str]:
        return self._project.names(prefix, _MOST_NAMES)


def _last(pattern: re.Pattern[str], line: str) -> str:
    found = pattern.search(line)
    return found[0] if found else ""


def _fitting(typed: str, offers: Iterable[_Offer]) -> list[_Offer]:
    return [offer for offer in offers if offer[0].startswith(typed)]


def _quoted(name: str) -> str:
    if " " not in name:
        return name
    quote = "'" if '"' in name else '"'
    # A folder's name goes on.
    return quote + name + ("" if name.endswith("/") else quote)
