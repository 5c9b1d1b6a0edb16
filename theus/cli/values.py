"""What Tab offers for a parameter: each function here is a `shell_complete` for click.

Invariant: nothing here builds, refreshes or writes anything.
"""

import os
import sys
from typing import TYPE_CHECKING

from click import Context, Parameter

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from theus.api import Project

_MOST_NAMES = 1000


def names(context: Context, _: Parameter, typed: str) -> list[str]:
    return _few(_project(context).names(typed, sys.maxsize))


def paths(context: Context, _: Parameter, typed: str) -> list[str]:
    return _few(_project(context).names(typed, sys.maxsize, only_paths=True))


def note_ids(context: Context, _: Parameter, typed: str) -> list["CompletionItem"]:
    return described(_project(context).note_ids(typed), typed)


def session_ids(context: Context, _: Parameter, typed: str) -> list["CompletionItem"]:
    return described({each.id: each.topic for each in _project(context).sessions().results}, typed)


def snapshot_ids(context: Context, _: Parameter, typed: str) -> list["CompletionItem"]:
    snapshots = _project(context).note_snapshots()
    return described({each.id: each.file.place for each in snapshots}, typed)


def roles(_: Context, __: Parameter, typed: str) -> list[str]:
    from theus.memory.sessions.messages import ROLES

    return [role for role in ROLES if role.startswith(typed)]


def languages(_: Context, __: Parameter, typed: str) -> list[str]:
    from theus.languages import registry

    return sorted(each.name for each in registry.languages() if each.name.startswith(typed))


def files(_: Context, __: Parameter, typed: str) -> list["CompletionItem"]:
    return [_item(typed, kind="file")]


def folders(_: Context, __: Parameter, typed: str) -> list["CompletionItem"]:
    return [_item(typed, kind="dir")]


def described(hints: dict[str, str], typed: str) -> list["CompletionItem"]:
    return [_item(value, hint) for value, hint in hints.items() if value.startswith(typed)]


def _item(value: str, hint: str = "", kind: str = "plain") -> "CompletionItem":
    from click.shell_completion import CompletionItem

    return CompletionItem(value, kind, hint)


def _few(found: list[str]) -> list[str]:
    """The last one stays, or a shell would insert a start that only the first ones share."""
    return found[:-1][: _MOST_NAMES - 1] + found[-1:]


def _project(context: Context) -> "Project":
    """The one that the nearest `--root` names, else `context.obj`, else the one around us."""
    from theus.api import Project

    while not context.params.get("root") and context.parent:
        context = context.parent
    root = context.params.get("root") or context.obj
    # A shell hands over the line before it expands anything.
    if root and not os.path.isdir(root):
        root = os.path.expandvars(root)
    return Project(root, refresh=False)
