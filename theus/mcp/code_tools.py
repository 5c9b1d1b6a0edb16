"""The tools that search the code or judge it as a whole."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from theus.api import Project
from theus.checks.render import render_findings
from theus.errors import TheusError
from theus.impact.render import render_impact
from theus.mcp.replies import listing, reply
from theus.mcp.tool import MOST, Budget, Guesses, Paths, Tool
from theus.model.graph import TYPES_AND_KINDS
from theus.notes.files import VisibleFiles
from theus.render.formats import TEXT
from theus.repomap.render import render_map, symbols_for
from theus.search.render import render_answer

if TYPE_CHECKING:
    _Type = str
else:
    _Type = Literal[TYPES_AND_KINDS]

_Diff = Annotated[
    str, Meta(description="Start from a change: since a git revision such as HEAD, A..B or A...B.")
]


class QueryTool(Tool, frozen=True):
    """Search the code by plain words or a name. Use it first when you do not know where something
    is. Returns ranked definitions with path:line, matching lines, neighbours and notes."""

    called = "query"
    title = "Search the code"

    text: Annotated[str, Meta(description="A question or a name. Empty lists by filter.")] = ""
    type: Annotated[tuple[_Type, ...], Meta(description="Only these types or kinds.")] = ()
    path: Paths = ()
    lang: Annotated[tuple[str, ...], Meta(description="Only these languages.")] = ()
    limit: Annotated[int, Meta(ge=1, le=MOST, description="The most results.")] = 10
    depth: Annotated[int, Meta(ge=0, le=MOST, description="How many edges to follow.")] = 1
    budget: Budget = 2000

    def answer(self, project: Project, private: bool) -> str:
        text, is_filtered = self.text.strip(), bool(self.type or self.path or self.lang)
        if not text and not is_filtered:
            raise TheusError('There is no question. Give text, such as "where are users saved".')
        found = project.query(
            text,
            limit=self.limit,
            depth=self.depth,
            types=self.type,
            paths=self.path,
            languages=self.lang,
            private=private,
        )
        ways_out = ("other words" if text else "", "fewer filters" if is_filtered else "")
        miss = f"Nothing matches. Try {' or '.join(filter(None, ways_out))}."
        notices = found.notices if found.results else [miss, *found.notices]
        return reply(partial(render_answer, found, TEXT), notices, self.budget)


class ContextTool(Tool, frozen=True):
    """Gather what a task needs in one call: the relevant source, the signatures around it, standing
    instructions and notes. Use it before you write, fix or review code, in place of reading many
    files."""

    called = "context"
    title = "Gather context for a task"

    text: Annotated[str, Meta(description="The task, a question or an error report.")] = ""
    diff: _Diff = ""
    path: Paths = ()
    budget: Budget = 4000

    def answer(self, project: Project, private: bool) -> str:
        pack = partial(
            project.context, self.text, diff=self.diff or None, paths=self.path, private=private
        )
        with project.snapshot():
            whole = pack(budget=self.budget)
            return reply(
                lambda room: (whole if room == self.budget else pack(budget=room)).text,
                whole.notices,
                self.budget,
                rest="read on with show and path:A-B",
            )


class ImpactTool(Tool, frozen=True):
    """List all that a change reaches, nearest first. Use it with name before you edit shared code,
    and with diff and tests afterwards to learn which tests to run."""

    called = "impact"
    title = "Find what a change reaches"

    name: Annotated[tuple[str, ...], Meta(description="The symbols or files that change.")] = ()
    diff: _Diff = ""
    tests: Annotated[bool, Meta(description="List only the tests to run.")] = False
    depth: Annotated[int, Meta(ge=0, le=MOST, description="The most steps.")] | UnsetType = UNSET
    guesses: Guesses = False
    budget: Budget = 2000

    def answer(self, project: Project, private: bool) -> str:
        diff, depth = self.diff or None, None if self.depth is UNSET else self.depth
        if not self.name and not diff:
            raise TheusError('There is no change to follow. Give name, or diff such as "HEAD".')
        if self.tests:
            chosen = project.tests_for(self.name, diff=diff, depth=depth, private=private)
            names = [test.name for test in chosen.tests]
            return reply(partial(listing, "test", names), chosen.notices, self.budget)
        found = project.impact(
            self.name, diff=diff, depth=depth, guesses=self.guesses, private=private
        )
        return reply(partial(render_impact, found, TEXT), found.notices, self.budget)


class MapTool(Tool, frozen=True):
    """Outline the repository: its main parts, entry points and most used symbols. Use it to get
    your bearings in code that is new to you."""

    called = "map"
    title = "Outline the repository"

    text: Annotated[str, Meta(description="A topic to focus on.")] = ""
    path: Paths = ()
    budget: Budget = 2000

    def answer(self, project: Project, private: bool) -> str:
        limit = symbols_for(self.budget)
        drawn = project.map(self.text.strip(), paths=self.path, limit=limit, private=private)
        return reply(
            partial(render_map, drawn, TEXT), drawn.notices, self.budget, rest="give a path"
        )


class CheckTool(Tool, frozen=True):
    """List unused code, import cycles, or the files that the index left out or read in part."""

    called = "check"
    title = "Check the repository"

    find: tuple[Literal["unused", "cycles", "skipped"], ...] = ("unused", "cycles")
    diff: Annotated[str, Meta(description="Leave out what this git revision had already.")] = ""
    budget: Budget = 2000

    def answer(self, project: Project, private: bool) -> str:
        lines, notices = list[str](), list[str]()
        unused, cycles = "unused" in self.find, "cycles" in self.find
        if "skipped" in self.find:
            with project.snapshot(private=False):
                skipped = [f"{each.path}: {each.reason}" for each in project.status().skipped]
            lines += VisibleFiles(project.root, private).tellable(skipped) or [
                "Nothing is skipped."
            ]
        if unused or cycles or not lines:
            found = project.check(unused=unused, cycles=cycles, diff=self.diff or None)
            lines[:0], notices = render_findings(found).splitlines(), found.notices
        return reply(partial(listing, "line", lines), notices, self.budget)
