"""The slash commands. All but /help and /quit are the commands of `theus`, as they stand."""

from difflib import get_close_matches

import click

from theus.cli import streams
from theus.cli.group import command_named
from theus.errors import TheusError

# The arguments and purpose of each, in the order of /help.
COMMANDS = {
    "query": ("TEXT", "A query with options, such as --type or --path"),
    "show": ("NAME", "One card: source, callers, callees, tests and notes"),
    "callers": ("NAME", "What calls it"),
    "callees": ("NAME", "What it calls"),
    "usages": ("NAME", "Every line that names it"),
    "path": ("A B", "The shortest chain from A to B"),
    "why": ("NAME", "The commits behind it, and what changes with it"),
    "impact": ("[NAME...]", "What a change reaches"),
    "map": ("[TEXT]", "The repository's outline"),
    "context": ("[TEXT]", "A prompt package for an LLM"),
    "status": ("", "What is indexed, and whether it is fresh"),
    "remember": ("TEXT", "Write a note; takes --about NAME, --pin and --scope"),
    "recall": ("[TEXT]", "The notes that bear on TEXT, or the newest"),
    "forget": ("ID...", "Remove a note"),
    "memory": ("[COMMAND]", "Edit a memory file; or list, check, restore and more"),
    "help": ("[COMMAND]", "This list, or a command's options"),
    "quit": ("", "Leave, as Ctrl-D does"),
}
ALIASES = {"exit": "quit", "q": "quit", "?": "help", "": "help"}
_OWN = ("help", "quit")


def known_name(typed: str) -> str:
    name = ALIASES.get(typed.lower(), typed.lower())
    if name in COMMANDS:
        return name
    close = [each for each in COMMANDS if each.startswith(name)]
    close = close or get_close_matches(name, COMMANDS, n=1)
    if close:
        way_out = f"Did you mean {' or '.join(f'/{each}' for each in close)}?"
    else:
        way_out = f"/help lists them, and '/query /{typed}' searches for it."
    raise TheusError(f"There is no command /{typed}. {way_out}")


def click_command(name: str) -> click.Command | None:
    return command_named(name) if name in COMMANDS and name not in _OWN else None


def options_of(command: click.Command) -> dict[str, click.Option]:
    """By each of their spellings."""
    options = (each for each in command.params if isinstance(each, click.Option))
    return {flag: each for each in options for flag in (*each.opts, *each.secondary_opts)}


def takes_text(command: click.Command) -> bool:
    return any(each.name == "words" for each in command.params)


def help_lines() -> list[str]:
    rows = [(f"  /{name} {usage}", purpose) for name, (usage, purpose) in COMMANDS.items()]
    return [
        'A plain line is a query. One that starts with "remember" is a note.',
        "",
        *streams.columns(rows),
        "",
        "Tab completes, Up and Ctrl-R bring back earlier lines, and Ctrl-C stops.",
    ]
