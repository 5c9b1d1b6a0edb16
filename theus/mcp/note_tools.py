"""The tools that write, remove and read notes.

Invariant: without `private`, no private note or file is shown, named or removed.
"""

from functools import partial
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from theus.api import Project
from theus.errors import TheusError
from theus.mcp.memory_files import file_page, file_rows
from theus.mcp.replies import listing, reply
from theus.mcp.tool import MOST, Budget, Tool
from theus.model.ids import memory_id
from theus.notes.files import VisibleFiles
from theus.notes.render import render_recall
from theus.render.cards import subject_name
from theus.render.formats import TEXT

PROGRAM = "theus-mcp"
# What was written must be confirmed, so these tools take no budget that could be too small.
_RECEIPT_TOKENS = 2000
_SCOPES = (
    "project is private to the user, team is written into the repository, "
    "and global is private and seen in all projects."
)


class RememberTool(Tool, frozen=True):
    """Save a note for later sessions: a decision, a pitfall or a convention that the code does not
    tell. One fact a note, and no secrets. A note about code comes back with that code, and is
    marked when the code changes."""

    called = "remember"
    title = "Save a note"
    effect = "adds"

    text: Annotated[str, Meta(description="The note.")]
    about: Annotated[tuple[str, ...], Meta(description="Its symbols, files or folders.")] = ()
    pin: Annotated[bool, Meta(description="Put it first in every recall.")] = False
    rule: Annotated[bool, Meta(description="It holds however the code changes.")] = False
    scope: Annotated[Literal["project", "team", "global"], Meta(description=_SCOPES)] = "project"

    def answer(self, project: Project, private: bool) -> str:
        done = project.remember(
            self.text.strip(),
            about=self.about,
            scope=self.scope,
            pinned=self.pin or None,
            rule=self.rule,
            program=PROGRAM,
        )
        note = done.note
        lines = [f"Remembered {note.id}"]
        if not note.private:
            lines.append(f"Wrote {note.place}. Commit it to share the note.")
        elif not private:
            lines.append("The note is private, and this server shows team notes alone.")
        lines += (f"About {subject_name(anchor.subject)}" for anchor in note.anchors)
        notices = VisibleFiles(project.root, private).tellable(done.notices)
        return reply(partial(listing, "line", lines), notices, _RECEIPT_TOKENS)


class ForgetTool(Tool, frozen=True):
    """Remove notes that are wrong or out of date, by the ids that other tools show. To correct a
    note, remember the new text and forget the old."""

    called = "forget"
    title = "Remove notes"
    effect = "removes"

    id: Annotated[tuple[str, ...], Meta(min_length=1, description="The ids of the notes.")]

    def answer(self, project: Project, private: bool) -> str:
        files = VisibleFiles(project.root, private)
        known = {spelling for each in files.note_ids() for spelling in (each, memory_id(each))}
        if unknown := [each for each in self.id if each not in known]:
            raise TheusError(
                f"No note has the id {unknown[0]!r:.60}, so nothing was removed. "
                "memory_search shows the ids."
            )
        done = project.forget(*self.id)
        lines = [f"Forgot {each}" for each in done.ids]
        return reply(partial(listing, "line", lines), files.tellable(done.notices), _RECEIPT_TOKENS)


class MemorySearchTool(Tool, frozen=True):
    """Search the user's and the team's notes, and past conversations. Use it to learn why
    something is as it is, and before you remember a fact again. Pinned notes come first."""

    called = "memory_search"
    title = "Search the notes"

    text: Annotated[str, Meta(description="Words to look for. Empty gives the newest.")] = ""
    scope: (
        Annotated[Literal["project", "team", "global", "vault"], Meta(description="Only this one.")]
        | UnsetType
    ) = UNSET
    limit: Annotated[int, Meta(ge=1, le=MOST, description="The most notes.")] | UnsetType = UNSET
    budget: Budget | UnsetType = UNSET

    def answer(self, project: Project, private: bool) -> str:
        text = self.text.strip()
        found = project.recall(
            text, limit=self.limit or None, scope=self.scope or None, private=private
        )
        miss = [] if found.results else ["No note matches." if text else "There are no notes."]
        budget = self.budget or project.memory_settings.recall_tokens
        return reply(partial(render_recall, found.results, TEXT), miss + found.notices, budget)


class ReadMemoryFileTool(Tool, frozen=True):
    """Read one file of notes whole, or without path list them. Use it when a note was cut short, or
    you need what stands around it. It reads no other files."""

    called = "read_memory_file"
    title = "Read a file of notes"

    path: Annotated[str, Meta(description="As listed, such as memory/project/facts.md.")] = ""
    line: Annotated[int, Meta(ge=1, le=MOST, description="The line to start at.")] = 1
    budget: Budget = 4000

    def answer(self, project: Project, private: bool) -> str:
        files = VisibleFiles(project.root, private)
        if self.path:
            return reply(partial(file_page, files, self.path, self.line), (), self.budget)
        rows = file_rows(files)
        miss = [] if rows else ["There are no memory files."]
        return reply(partial(listing, "file", rows), miss + files.notices, self.budget)
