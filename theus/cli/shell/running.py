"""Run one line.

Invariant: what goes wrong in a line is told, and costs that line alone.
"""

import io
import os
from contextlib import redirect_stdout, suppress

import click

from theus.cli import streams
from theus.cli.group import explain
from theus.cli.shell.commands import click_command, help_lines, known_name
from theus.cli.shell.parsing import ShellRequest, parse
from theus.cli.shell.recording import Recorder
from theus.errors import TheusError


def run_line(line: str, root: str, recorder: Recorder) -> bool:
    """False if the shell is to end."""
    if not (line := line.strip()):
        return True
    try:
        request = parse(line)
        if request.name == "quit":
            return False
        # A miss, or --help, has said all there is to say.
        with suppress(click.exceptions.Exit):
            _run(request, root, recorder)
    except BrokenPipeError:
        raise
    except Exception as error:
        if os.environ.get("THEUS_DEBUG") and not isinstance(error, TheusError | click.UsageError):
            raise
        streams.tell(f"Error: {explain(error)}")
    return True


def _run(request: ShellRequest, root: str, recorder: Recorder) -> None:
    name, arguments = request
    if name == "help" and arguments:
        name, arguments = known_name(arguments[0].removeprefix("/")), [*arguments[1:], "--help"]
    if (command := click_command(name)) is None:
        streams.write_lines(help_lines())
        return
    _check(name, arguments)
    if name == "memory":
        arguments = [os.path.expanduser(each) for each in arguments]
    settings = {"default_map": {"root": root}, "help_option_names": ["-h", "--help"]}
    with command.make_context(f"/{name}", arguments, None, **settings) as context:
        if name == "remember" and context.params["format_name"] == "text":
            _remember(context)
        elif name == "query":
            with suppress(click.exceptions.Exit):
                command.invoke(context)
            recorder.add_query(context.params)
        else:
            command.invoke(context)


def _check(name: str, arguments: list[str]) -> None:
    flags = arguments[: arguments.index("--")] if "--" in arguments else arguments
    if any(each.partition("=")[0] == "--root" for each in flags):
        raise TheusError("A shell stays in one project. Start another: theus shell --root DIR")
    is_export = name == "memory" and "export" in arguments
    if "--batch" in flags or ("-" in arguments and not is_export):
        raise TheusError("Standard input is the shell's own. Give the text or file on the line.")


def _remember(context: click.Context) -> None:
    """A line may become a note by accident, so say what was saved and how to take it back."""
    if not context.params["words"]:
        raise TheusError("There is no note. Try: remember that prices are in cents")
    with redirect_stdout(io.StringIO()) as printed:
        context.command.invoke(context)
    note_id, text = printed.getvalue().strip(), streams.read_text(context.params["words"])
    # Forgetting the new note would not bring back the one that it replaced.
    undo = "Its id is" if context.params["replaces"] else "Undo with /forget"
    streams.write_lines([f"Remembered: {text}", f"{undo} {note_id}"])
