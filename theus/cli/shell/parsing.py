"""What a typed line asks for.

Invariant: free text is passed on as typed. Quotes group only names and the values of options,
and a backslash is never an escape. A line that may be a question never becomes a note.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import click

from theus.cli.group import command_named
from theus.cli.shell.commands import COMMANDS, click_command, known_name, options_of, takes_text
from theus.errors import TheusError

_WORD = re.compile(r"""(--[\w-]+=)?(?:"([^"]*)"|'([^']*)')(?!\S)|\S+""")
# A second slash makes it a route or a path.
_SLASH = re.compile(r"/([\w?-]*)(?:\s+|$)")
# As the hints in messages spell a command.
_SPELLED_OUT = re.compile(rf"theus\s+({'|'.join(COMMANDS)})(?:\s+|$)")
_REMEMBER = re.compile(
    r"""remember(?:
        (?:\s+(?:this|that))?\s*:(?!:)\s*
        | ,?\s+(?:that|to)(?:,?\s+|$)
        | ,?\s+(?!(?:me|how|what|when|where|whether|which|who|why)\b)(?=\S)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_OPTION = re.compile(r"--\w|-h$")
_BARE = {"help": "help", "?": "help", "quit": "quit", "exit": "quit"}


class ShellWord(NamedTuple):
    text: str
    start: int
    end: int


class ShellRequest(NamedTuple):
    name: str
    arguments: list[str]


def parse(line: str) -> ShellRequest:
    """`line` is stripped and not empty."""
    if line in _BARE:
        return ShellRequest(_BARE[line], [])
    if found := _SPELLED_OUT.match(line):
        return ShellRequest(found[1], [word.text for word in split(line[found.end() :])])
    if found := _SLASH.match(line):
        name, rest = known_name(found[1]), line[found.end() :]
        if (command := click_command(name)) and takes_text(command):
            return ShellRequest(name, _with_text(rest, options_of(command)))
        return ShellRequest(name, [word.text for word in split(rest)])
    if (found := _REMEMBER.match(line)) and not line.endswith(("?", "？")):
        options = options_of(command_named("remember"))
        return ShellRequest("remember", _text_first(line[found.end() :], options))
    return ShellRequest("query", ["--", line])


def may_hold_note(line: str) -> bool:
    """Also true of an unknown command, which may be a mistyped /remember."""
    line = line.strip()
    try:
        return parse(line).name == "remember"
    except TheusError:
        return True


def split(text: str) -> list[ShellWord]:
    return [
        ShellWord(
            found[0] if found.lastindex is None else (found[1] or "") + found[found.lastindex],
            *found.span(),
        )
        for found in _WORD.finditer(text)
    ]


def _with_text(rest: str, options: Mapping[str, click.Option]) -> list[str]:
    """Options count before the text and after it. Inside it, or after `--`, they are text."""
    words, at = split(rest), 0
    while at < len(words) and _OPTION.match(rest[words[at].start : words[at].end]):
        at += _width(words[at].text, options) or 1
    leading = [word.text for word in words[:at]]
    if at >= len(words):
        return leading
    if words[at].text == "--":
        return [*leading, "--", rest[words[at].end :].strip()]
    return leading + _text_first(rest[words[at].start :], options)


def _text_first(rest: str, options: Mapping[str, click.Option]) -> list[str]:
    words = split(rest)
    # The places from which only options follow.
    tails = {len(words)}
    for at in reversed(range(len(words))):
        if at + _width(words[at].text, options) in tails:
            tails.add(at)
    for at in range(1, len(words)):
        if rest[words[at].start] == "-" and at in tails:
            return [*(word.text for word in words[at:]), "--", rest[: words[at - 1].end]]
    return ["--", rest] if rest else []


def _width(word: str, options: Mapping[str, click.Option]) -> int:
    """How many words the option takes up, or 0 if it is none."""
    flag, equals, _ = word.partition("=")
    if flag not in options:
        return 0
    return 1 if equals or options[flag].is_flag else 2
