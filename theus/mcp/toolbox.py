"""The tools that one server offers, and a call to one of them.

Invariant: whatever a call holds or meets, it ends in a text for the model.
"""

import os
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from theus.api import Project
from theus.config.settings import load_settings
from theus.errors import TheusError
from theus.graph.naming import UnknownNameError
from theus.indexing.refresh import Progress
from theus.mcp.code_tools import (
    CheckTool,
    ContextTool,
    ImpactTool,
    MapTool,
    QueryTool,
)
from theus.mcp.note_tools import ForgetTool, MemorySearchTool, ReadMemoryFileTool, RememberTool
from theus.mcp.roots import Projects
from theus.mcp.tool import Tool
from theus.mcp.walk_tools import CalleesTool, CallersTool, PathTool, ShowTool, UsagesTool, WhyTool
from theus.text.terminal import printable

TOOLS: tuple[type[Tool], ...] = (
    *(QueryTool, ContextTool, ShowTool, CallersTool, CalleesTool, PathTool, UsagesTool),
    *(WhyTool, ImpactTool, MapTool, CheckTool),
    *(RememberTool, ForgetTool, MemorySearchTool, ReadMemoryFileTool),
)
# An error may quote an argument, which can be of any length.
_LONGEST_ERROR = 4000


class Outcome(NamedTuple):
    text: str
    is_error: bool = False


class Toolbox:
    """`notices` are for the user, about their settings. `explain` words any error."""

    def __init__(
        self, projects: Projects, *, private: bool, explain: Callable[[Exception], str]
    ) -> None:
        self.projects, self._private, self._explain = projects, private, explain
        settings, names = load_settings(projects.folder), [tool.called for tool in TOOLS]
        self._disabled = settings.mcp.disabled_tools
        self.tools = {tool.called: tool for tool in TOOLS if tool.called not in self._disabled}
        self.notices = settings.notices + [
            f"mcp.disabled_tools: {_no_such_tool(name, names)}"
            for name in self._disabled
            if name not in names
        ]

    def call(
        self, name: str, arguments: dict[str, Any], progress: Progress, roots: Sequence[str] = ()
    ) -> Outcome:
        """`roots` are the folders that the client has open."""
        try:
            asked = self._tool(name).parse(arguments)
            root = self.projects.choose(asked.root, roots)
            # A model knows paths from the root alone, wherever its client started us.
            os.chdir(root)
            return Outcome(asked.answer(Project(root, progress=progress), self._private))
        except Exception as error:  # noqa: BLE001 - the model is told, and the server goes on
            text = printable(self._explain(error))
            if len(text) > _LONGEST_ERROR:
                text = f"{text[: _LONGEST_ERROR // 2]} ... {text[-_LONGEST_ERROR // 2 :]}"
            # That nothing has a name is an answer, unless a note was lost over it.
            is_miss = isinstance(error, UnknownNameError) and self.tools[name].effect == "reads"
            return Outcome(text, is_error=not is_miss)

    def refresh(self, progress: Progress) -> None:
        with Project(self.projects.folder, progress=progress).snapshot():
            pass

    def _tool(self, name: str) -> type[Tool]:
        if name in self.tools:
            return self.tools[name]
        if name in self._disabled:
            raise TheusError(f"The user has switched the tool {name} off.")
        raise TheusError(_no_such_tool(name, list(self.tools)))


def _no_such_tool(name: str, names: list[str]) -> str:
    close = get_close_matches(name, names, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The tools are: {', '.join(names)}."
    return f"There is no tool {name!r:.60}. {hint}"
