"""The tools that start from a name. Each gives the text of the command of its name."""

from functools import partial
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from theus.api import Project
from theus.errors import TheusError
from theus.history.render import render_origins
from theus.mcp.replies import reply
from theus.mcp.tool import MOST, Budget, Guesses, Paths, Tool
from theus.navigation.render import render_calls, render_chain, render_profile
from theus.navigation.render_usages import render_usages
from theus.render.formats import TEXT

_NAME = "A name (Cart.total), path, path:line, route (GET /carts/{id}) or table.column."

_Name = Annotated[str, Meta(min_length=1, description=_NAME)]
_Calls = Annotated[int, Meta(ge=1, le=MOST, description="How many calls to follow.")]


class _Walk(Tool, frozen=True):
    name: _Name
    depth: _Calls = 1
    guesses: Guesses = False
    budget: Budget = 2000


class ShowTool(_Walk, frozen=True):
    """Read one symbol: its source, callers, callees, tests and notes. For a file, its outline; for
    a folder, its files. path:A-B reads those lines of a file."""

    called = "show"
    title = "Show a symbol, a file or some lines"

    def answer(self, project: Project, private: bool) -> str:
        found = project.show(self.name, depth=self.depth, guesses=self.guesses, private=private)
        return reply(partial(render_profile, found, TEXT), found.notices, self.budget)


class CallersTool(_Walk, frozen=True):
    """List the calls to a function, method or class, each with its line. Use it in place of a text
    search for a name: it follows imports and types, and leaves namesakes out."""

    called = "callers"
    title = "List callers"

    def answer(self, project: Project, private: bool) -> str:
        walk = getattr(project, self.called)
        found = walk(self.name, depth=self.depth, guesses=self.guesses, private=private)
        return reply(partial(render_calls, found, TEXT), found.notices, self.budget)


class CalleesTool(CallersTool, frozen=True):
    """List what a function, class or route calls, each with its line."""

    called = "callees"
    title = "List callees"


class PathTool(Tool, frozen=True):
    """Find the shortest chain of calls from one thing to another, such as a screen to a table."""

    called = "path"
    title = "Find a chain of calls"

    start: _Name
    goal: Annotated[str, Meta(min_length=1, description="Named as start is.")]
    depth: Annotated[int, Meta(ge=1, le=MOST, description="The most steps.")] | UnsetType = UNSET
    guesses: Guesses = False
    budget: Budget = 2000

    def answer(self, project: Project, private: bool) -> str:
        found = project.path(
            self.start, self.goal, depth=self.depth or None, guesses=self.guesses, private=private
        )
        return reply(partial(render_chain, found, TEXT), found.notices, self.budget)


class UsagesTool(Tool, frozen=True):
    """List every line that names something, in code, templates, config and docs. Use it before you
    rename or remove it. With literal, it finds exact text as grep would."""

    called = "usages"
    title = "List every usage"

    name: Annotated[str, Meta(description=_NAME)] = ""
    literal: Annotated[str, Meta(description="Exact text, in place of name.")] = ""
    path: Paths = ()
    budget: Budget = 4000

    def answer(self, project: Project, private: bool) -> str:
        if bool(self.name) == bool(self.literal):
            raise TheusError("Give either name or literal.")
        found = project.usages(self.name or self.literal, literal=not self.name, paths=self.path)
        return reply(partial(render_usages, found, TEXT), found.notices, self.budget)


class WhyTool(Tool, frozen=True):
    """Tell how a symbol, a file or path:A-B came to be: its commits with their reasons, what
    usually changes with it, and its notes."""

    called = "why"
    title = "Tell its history"

    name: _Name
    budget: Budget = 2000

    def answer(self, project: Project, private: bool) -> str:
        found = project.why(self.name, private=private)
        return reply(partial(render_origins, found, TEXT), found.notices, self.budget)
