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

from theus.cli.completion.offers import HINT_WIDTH, hint_of, is_safe
from theus.cli.shell.commands import COMMANDS, click_command, options_of, takes_text
from theus.cli.shell.parsing import split
from theus.errors import TheusError

if TYPE_CHECKING:
    from theus.api import Project

# What to insert, and a few words on it.
_Offer = tuple[str, str]

# An open quote and all after it, else the last word.
_LAST_WORD = re.compile(r"""(?<!\S)(?:"[^"]*|'[^']*|\S*)$""")
_WORD_IN_TEXT = re.compile(r"""[^\s`"'(]*$""")
_MOST_NAMES = 500
_NOT_OFFERED = ("--root", "--batch")


class LineCompleter(Completer):
    def __init__(self, project: "Project") -> None:
        self._project = project

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        # What cannot be read is not offered; the command itself says why.
        with suppress(TheusError, OSError):
            typed, offers = self._offers(document.text_before_cursor.lstrip())
            for text, hint in offers:
                if is_safe(text):
                    yield Completion(text, -len(typed), display_meta=hint_of(hint))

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
            return typed, self._values(command, option, typed)
        if typed.startswith("-"):
            flags = ((flag, each.help or "") for flag, each in options.items())
            return typed, _fitting(typed, (each for each in flags if each[0] not in _NOT_OFFERED))
        if isinstance(command, click.Group):
            inner = command.commands.items()
            return typed, _fitting(typed, ((n, c.get_short_help_str(HINT_WIDTH)) for n, c in inner))
        if takes_text(command):
            return self._in_text(line)
        argument = next((each for each in command.params if isinstance(each, click.Argument)), None)
        return typed, self._values(command, argument, typed) if argument else ()

    def _in_text(self, line: str) -> tuple[str, Iterable[_Offer]]:
        typed = _last(_WORD_IN_TEXT, line)
        names = self._project.names(typed, _MOST_NAMES) if typed else []
        return typed, [(name, "") for name in names]

    def _values(
        self, command: click.Command, parameter: click.Parameter, typed: str
    ) -> list[_Offer]:
        context = click.Context(command, obj=self._project.root)
        items = parameter.shell_complete(context, typed.lstrip("\"'"))
        if items and items[0].type != "plain":
            path = items[0].value
            files = PathCompleter(expanduser=True).get_completions(Document(path), CompleteEvent())
            return [(_quoted(path + each.text), "") for each in files]
        return [(_quoted(item.value), item.help or "") for item in items]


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
