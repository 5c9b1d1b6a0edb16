"""The prompt. It is drawn on standard error, like all that is not the result."""

import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.application import create_app_session
from prompt_toolkit.output import create_output

from theus.cli import streams
from theus.cli.shell.completion import LineCompleter
from theus.cli.shell.history import PrivateHistory

if TYPE_CHECKING:
    from theus.api import Project


def typed_lines(project: "Project") -> Iterator[str]:
    name = os.path.basename(project.root) or project.root
    streams.tell_all([f"Ask about {name}. /help lists the commands, and Ctrl-D leaves."])
    history = PrivateHistory(project.root)
    with create_app_session(output=create_output(sys.stderr)):
        session = PromptSession[str](
            [("bold", "theus> ")],
            history=history,
            completer=LineCompleter(project),
            # The menu waits for Tab, so that a question is typed in peace.
            complete_while_typing=False,
            enable_suspend=True,
        )
        while True:
            try:
                line = session.prompt()
                history.save(line)
            except KeyboardInterrupt:
                continue
            except (EOFError, OSError):
                # Ctrl-D, or the terminal is gone.
                return
            yield line
