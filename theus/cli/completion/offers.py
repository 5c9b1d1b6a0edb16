"""Answer a shell's Tab: one line with the kind of answer, then one line for each offer.

The kind is `file` or `dir`, which the shell completes by itself, or `plain`.

Invariant: a key press never prints an error, and nothing that a terminal obeys is offered.
"""

import os
import re
from itertools import dropwhile, pairwise

import click
from click.shell_completion import ShellComplete

from theus.cli.completion.quoting import for_bash, from_fish, read_line
from theus.text.terminal import printable_line

HINT_WIDTH = 56
_ASSIGNMENT = re.compile(r"\w+=")
_FLAG_WITH_VALUE = re.compile(r"--[\w-]+=")
_REDIRECTION = re.compile(r"\d*[<>]+")


def reply(top: click.Context, shell: str, before: str, after: str, bash_word: str) -> list[str]:
    *earlier, typed = read_line(from_fish(before) if shell == "fish" else before).words
    arguments = list(dropwhile(_ASSIGNMENT.match, earlier))[1:]
    if arguments and _REDIRECTION.fullmatch(arguments[-1]):
        return ["file"]
    completer = ShellComplete(top.command, {"obj": _root_in(after)}, "theus", "")
    try:
        items = completer.get_completions(arguments, typed)
    except Exception:
        # The command itself will say what is wrong.
        if os.environ.get("THEUS_DEBUG"):
            raise
        return []
    if items and items[0].type != "plain":
        return [items[0].type]
    flag = found[0] if (found := _FLAG_WITH_VALUE.match(typed)) else ""
    offers = {flag + item.value: hint_of(item.help) for item in items if is_safe(item.value)}
    if shell == "bash":
        return ["plain", *_for_readline(list(offers), typed, before.removesuffix(bash_word))]
    return ["plain", *(f"{value}\t{hint}" for value, hint in offers.items())]


def is_safe(value: str) -> bool:
    return value == printable_line(value) and "\t" not in value


def hint_of(text: str | None) -> str:
    return printable_line(" ".join((text or "").split()))[:HINT_WIDTH]


def _root_in(rest: str) -> str | None:
    words = read_line(rest.replace("--root=", "--root ")).words
    return next((value for flag, value in pairwise(words) if flag == "--root"), None)


def _for_readline(offers: list[str], typed: str, kept: str) -> list[str]:
    """Readline replaces only what follows `kept`, which may end at a colon or an open quote."""
    if len({each[: len(typed)] for each in offers}) > 1:
        # They differ in letter case, and their common start would replace what was typed.
        return []
    words, quote = read_line(kept)
    return [
        for_bash(each[len(words[-1]) :], quote) for each in offers if each.startswith(words[-1])
    ]
