"""`theus shell`: read lines, run each, and end the session however the shell ends."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

import click

from theus.cli import options, prompts, streams


@click.command("shell")
@options.root
def command(root: str | None) -> None:
    """Ask one question after another, at a prompt with history and completion.

    A plain line is a query, a line that starts with "remember" is a note, and /help lists the
    commands. The queries make a session, which is summarised into the project's log when you
    leave. Without a terminal, lines are read from standard input.

    \b
    Examples:
      theus shell
      theus shell < questions.txt
    """
    from theus.api import Project
    from theus.cli.shell.recording import Recorder
    from theus.cli.shell.running import run_line

    project = Project(root, refresh=False)
    recorder = Recorder(project)
    at_terminal = prompts.has_terminal()
    if at_terminal:
        from theus.cli.shell.terminal import typed_lines

        lines = typed_lines(project)
    else:
        lines = streams.read_lines()
    with _leaving_on_hang_up():
        try:
            for line in lines:
                try:
                    if not run_line(line, project.root, recorder):
                        break
                except KeyboardInterrupt:
                    if not at_terminal:
                        raise
                    streams.tell("\nStopped.")
        finally:
            _handle_hang_up(signal.SIG_IGN)
            recorder.finish()


def _hang_ups() -> list[signal.Signals]:
    names = ("SIGHUP", "SIGTERM", "SIGBREAK")
    return [getattr(signal, name) for name in names if hasattr(signal, name)]


def _handle_hang_up(handler: "signal._HANDLER") -> None:
    for number in _hang_ups():
        # Under nohup a hang-up stays ignored.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)


def _leave(number: int, _: object) -> None:
    # A closing terminal may signal twice, and the second must not cut the summary short.
    _handle_hang_up(signal.SIG_IGN)
    raise SystemExit(128 + number)


@contextmanager
def _leaving_on_hang_up() -> Iterator[None]:
    previous = {number: signal.getsignal(number) for number in _hang_ups()}
    _handle_hang_up(_leave)
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
