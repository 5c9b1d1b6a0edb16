"""`theus map`."""

import click

from theus.cli import options, streams
from theus.cli.opening import asked


@click.command("map")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@options.root
@options.budget(2000)
@options.paths
@options.private
@options.refresh
@options.output_format(for_llm=True)
def command(
    words: tuple[str, ...],
    root: str | None,
    budget: int,
    paths: tuple[str, ...],
    private: bool,
    refresh: bool,
    format_name: str,
) -> None:
    """Outline the repository by importance.

    Prints its main parts, its entry points, and its most depended-on symbols by file, with the
    notes about them. TEXT focuses the map on a question; - reads it from standard input.

    \b
    Examples:
      theus map
      theus map "how are requests routed" --budget 4000 --format markdown
      theus map --path src/shop
    """
    text = streams.read_text(words)
    from theus.render.formats import FORMATS
    from theus.repomap.render import map_data, render_map, symbols_for

    with asked(root, refresh=refresh) as project:
        drawn = project.map(text, paths=paths, limit=symbols_for(budget), private=private)
    streams.tell_all(drawn.notices)
    if format_name == "json":
        streams.write_json(map_data(drawn))
    else:
        streams.write(render_map(drawn, FORMATS[format_name], budget))
