"""Present how something came to be: within a budget, or whole as JSON data."""

from typing import Any

import msgspec

from theus.model.graph import Node
from theus.model.history import CommitInfo, Origins
from theus.render.base import Format
from theus.render.budget import Block, fit
from theus.render.cards import Row, clipped
from theus.render.rows import note_forms, section_forms, sizes, title_block
from theus.text.terminal import counted

_SUBJECT_WIDTH, _MOST_ISSUES = 160, 6
# How much of a message is shown while other commits wait for room, and after.
_BODY_WIDTHS = (360, 4000)
_FEW = 3


def render_origins(origins: Origins, style: Format, budget: int) -> str:
    blocks = [title_block(origins.results, style)]
    if origins.commits:
        blocks.append(Block("commit list", _commit_forms(origins.commits, style, budget)))
    if partners := origins.changes_with:
        rows = [
            style.row(
                Row(_file(each.path), [f"{counted(each.commits, 'commit')}, {each.share:.0%}"])
            )
            for each in partners
        ]
        blocks.append(Block("file list", section_forms(style, "changes_with", rows, str, budget)))
    if origins.notes:
        blocks.append(Block("note list", note_forms(origins.notes, style, budget)))
    return fit([blocks], budget, style)


def origins_data(origins: Origins) -> dict[str, Any]:
    return msgspec.structs.asdict(origins)


def _commit_forms(commits: list[CommitInfo], style: Format, budget: int) -> list[str]:
    """Ever more of them, in their order: the oldest and the newest, then those that weigh most."""
    last = len(commits) - 1
    ranked = sorted(range(last + 1), key=lambda at: (at not in (0, last), -commits[at].weight))
    shares = sizes(len(commits), budget)
    steps = [(size, 0) for size in shares if size <= _FEW]
    steps += [(size, _BODY_WIDTHS[0]) for size in shares if size >= min(_FEW, shares[-1])]
    steps.append((shares[-1], _BODY_WIDTHS[1]))
    rows = {
        width: {at: style.commit(_shortened(commits[at], width)) for at in ranked[: shares[-1]]}
        for width in (0, *_BODY_WIDTHS)
    }
    forms = (
        style.listing("commits", len(commits), [rows[width][at] for at in sorted(ranked[:size])])
        for size, width in steps
    )
    return list(dict.fromkeys(forms))


def _shortened(commit: CommitInfo, width: int) -> CommitInfo:
    subject = clipped(commit.subject, _SUBJECT_WIDTH)
    body = clipped(commit.body, width) if width else ""
    return msgspec.structs.replace(
        commit, id=commit.id[:10], subject=subject, body=body, issues=commit.issues[:_MOST_ISSUES]
    )


def _file(path: str) -> Node:
    return Node("", "file", "", path, path, None, None, None, "", "")
