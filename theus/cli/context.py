"""`theus context`."""

from typing import Any

import click

from theus.cli import options, streams
from theus.cli.opening import asked


@click.command("context")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@options.root
@options.budget(4000)
@click.option(
    "--diff",
    metavar="REV",
    help="Start from a change: since this git revision, or in a range, A..B or A...B.",
)
@click.option("--full", is_flag=True, help="Load every memory file whole, within the budget.")
@click.option(
    "--session",
    is_flag=True,
    help="Add the live session's history. Without TEXT, its last user turn is the task.",
)
@click.option("--explain", is_flag=True, help="Show how the budget was spent, on standard error.")
@options.paths
@options.private
@options.refresh
@options.output_format(for_llm=True)
def command(
    words: tuple[str, ...],
    root: str | None,
    explain: bool,
    refresh: bool,
    format_name: str,
    **how: Any,
) -> None:
    """Write all that an LLM needs for a task, ready to pipe.

    TEXT is the task; - reads it from standard input. Prints your standing instructions, pinned and
    relevant notes, and the lines that the task most likely needs, each under its signature. A
    closing list names the next most likely places. With --diff: the removed and added lines, and
    their callers and tests.

    \b
    Examples:
      theus context "how is the session cookie signed"
      theus context --diff HEAD --format markdown
      theus context --diff main...topic
      theus context - --budget 8000 < report.txt
      theus context --session --explain
    """
    text = streams.read_text(words)

    with asked(root, refresh=refresh) as project:
        package = project.context(text, format=format_name, **how)
    streams.tell_all(package.notices)
    if explain and package.data is not None:
        spent = {"budget": how["budget"], "tokens": package.tokens, "parts": package.spent}
        streams.write_json(package.data | {"explain": spent})
        return
    streams.write(package.text)
    if explain:
        streams.tell_all(package.explanation())
