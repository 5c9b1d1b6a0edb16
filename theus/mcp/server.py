"""Speak MCP on standard input and output. No other module knows the SDK.

Invariant: nothing here waits for the index, and the process ends when its input does. While it
serves, the SDK points standard output at standard error, so stray prints miss the client.
"""

import asyncio
import os
import signal
from functools import partial
from itertools import count
from types import FrameType
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from theus.mcp.runner import Runner
from theus.mcp.tool import Tool
from theus.mcp.toolbox import Toolbox
from theus.text.terminal import printable_line
from theus.version import __version__

_PROGRESS_SECONDS, _ROOTS_SECONDS = 1.0, 5.0
_ROOTS = "roots"
_INSTRUCTIONS = (
    "Theus answers from a graph of the code in {root}, and keeps notes about it between sessions. "
    "Use it to find code, follow calls and plan a change before you search or read whole files. "
    "Every call sees the files as they are now; the first may wait for the index. "
    "Paths start at the project's folder. Where an answer names a command or an option such as "
    "--guesses, use the tool or the argument of that name. "
    "Notes may be out of date: check them against the code."
)


def serve(toolbox: Toolbox, *, index_early: bool) -> None:
    """With `index_early`, indexing starts once the client has asked for the tools."""
    runner = Runner()

    def end(number: int, _: FrameType | None) -> None:
        # Unwinding would wait for the SDK's thread, which is blocked on standard input.
        runner.close()
        os._exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, end)
    try:
        asyncio.run(_Handlers(toolbox, runner, index_early).run())
    except* ConnectionError:
        # The client left before an answer reached it.
        pass
    finally:
        runner.close()


class _Handlers:
    def __init__(self, toolbox: Toolbox, runner: Runner, index_early: bool) -> None:
        self._toolbox, self._runner, self._index_is_due = toolbox, runner, index_early
        self._asks_for_roots = not toolbox.projects.is_pinned

    async def run(self) -> None:
        projects = self._toolbox.projects
        root = projects.folder if projects.is_pinned else "the project that the user has open"
        server: Server[Any] = Server(
            "theus",
            title="Theus",
            version=__version__,
            instructions=_INSTRUCTIONS.format(root=printable_line(root)),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    async def _list_tools(
        self, _: ServerRequestContext[Any], __: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        listed = types.ListToolsResult(tools=list(map(_described, self._toolbox.tools.values())))
        if self._index_is_due:
            self._index_is_due = False
            # If this fails, so will the first call, which tells why.
            self._runner.submit(self._toolbox.refresh)
        return listed

    async def _call_tool(
        self, context: ServerRequestContext[Any], asked: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if (roots := await self._roots(context, asked)) is None:
            return types.InputRequiredResult(input_requests={_ROOTS: types.ListRootsRequest()})
        call = partial(self._toolbox.call, asked.name, asked.arguments or {}, roots=roots)
        job = self._runner.submit(call)
        waiting = asyncio.wrap_future(job)
        try:
            # Each stage counts from 0 and progress may only grow, so this counts the reports.
            for step in count(1):
                await asyncio.wait([waiting], timeout=_PROGRESS_SECONDS)
                if waiting.done():
                    break
                await context.session.report_progress(step, message=self._runner.doing or None)
        finally:
            job.cancel()
            waiting.cancel()
        text, is_error = waiting.result()
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)

    async def _roots(
        self, context: ServerRequestContext[Any], asked: types.CallToolRequestParams
    ) -> list[str] | None:
        """Asked for at each call, since they change. None if the client must send them with it."""
        offers = context.session.client_capabilities
        if not self._asks_for_roots or offers is None or offers.roots is None:
            return []
        if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            if asked.input_responses is None:
                return None
            listed = asked.input_responses.get(_ROOTS)
        else:
            try:
                async with asyncio.timeout(_ROOTS_SECONDS):
                    request = types.ListRootsRequest()
                    listed = await context.session.send_request(request, types.ListRootsResult)
            except TimeoutError:
                self._asks_for_roots, listed = False, None
            except (MCPError, ValueError):
                listed = None
        roots = listed.roots if isinstance(listed, types.ListRootsResult) else []
        return [_path_of(str(root.uri)) for root in roots]


def _path_of(uri: str) -> str:
    parts = urlsplit(uri)
    host = "" if parts.netloc in ("", "localhost") else f"//{parts.netloc}"
    # Editors write a drive as `c%3A`.
    return url2pathname(host + parts.path.replace("%3A", ":"))


def _described(tool: type[Tool]) -> types.Tool:
    return types.Tool(
        name=tool.called,
        title=tool.title,
        description=tool.description(),
        input_schema=tool.schema(),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.effect == "reads",
            destructive_hint=tool.effect == "removes",
            idempotent_hint=tool.effect != "adds",
            open_world_hint=False,
        ),
    )
