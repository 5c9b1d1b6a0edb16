"""`theus context`."""

import click

from theus.cli import options, streams
from theus.cli.opening import opened
from theus.context.material import material_data
from theus.context.package import render_context


@click.command("context")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@options.root
@options.budget(4000)
@click.option(
    "--diff",
    "revision",
    metavar="REV",
    help="Start from all that differs from this git revision, and bring its callers and tests.",
)
@options.paths
@options.private
@options.refresh
@options.output_format(for_llm=True)
def command(
    words: tuple[str, ...],
    root: str | None,
    budget: int,
    revision: str | None,
    paths: tuple[str, ...],
    private: bool,
    refresh: bool,
    format_name: str,
) -> None:
    """Write the code that an LLM needs for a task, ready to pipe.

    TEXT is the task; - reads it from standard input. Prints the bodies that answer, the signatures
    of what they call and what calls them, and their notes, by file and with line numbers. As the
    budget shrinks, bodies fold to their relevant lines, then to signatures.

    \b
    Examples:
      theus context "how is the session cookie signed"
      theus context --diff HEAD --format markdown
      theus context - --budget 8000 < report.txt
    """
    text = streams.read_text(words)

    with opened(root, refresh=refresh) as project:
        material = project.material(
            text, diff=revision, paths=paths, private=private, budget=budget
        )
    streams.tell_all(material.notices)
    if format_name == "json":
        streams.write_json(material_data(material))
    else:
        streams.write(render_context(material, format_name, budget))
    if not (material.pieces or material.advice or material.gone):
        if text or paths:
            streams.tell("Nothing matches, so the package is empty.")
        elif revision is None:
            streams.tell('There is no task. Try: theus context "where are users saved"')
