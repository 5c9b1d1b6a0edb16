"""`theus recall`."""

import click

from theus.cli import options, streams
from theus.cli.opening import opened
from theus.notes.render import memories_data, render_recall
from theus.render.formats import FORMATS


@click.command("recall")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@options.root
@options.number(
    "--limit", default=None, least=1, meaning="The most notes. By default, memory.recall_limit."
)
@options.number(
    "--budget",
    default=None,
    least=1,
    meaning="The most tokens to print. By default, memory.recall_tokens. JSON is never cut.",
)
@options.scope_filter
@options.private
@options.refresh
@options.output_format(for_llm=True)
def command(
    words: tuple[str, ...],
    root: str | None,
    limit: int | None,
    budget: int | None,
    scope: str | None,
    private: bool,
    refresh: bool,
    format_name: str,
) -> None:
    """Print a bounded block of notes.

    Pinned notes come first, then those that bear most on TEXT, or without TEXT the newest.
    What was said in ended sessions is searched too.

    \b
    Examples:
      theus recall
      theus recall "tax rounding" --limit 5 --format markdown
    """
    text = streams.read_text(words)
    with opened(root, refresh=refresh) as project:
        memories = project.recall(text, limit=limit, scope=scope, private=private)
    streams.tell_all(memories.notices)
    if format_name == "json":
        streams.write_json({"query": text} | memories_data(memories))
        return
    budget = budget or project.memory_settings.recall_tokens
    streams.write(render_recall(memories.results, FORMATS[format_name], budget))
    if not memories.results:
        streams.tell("No note matches." if text else "No notes. Add one with 'theus remember'.")
