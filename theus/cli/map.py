"""`theus map`."""

import click

from theus.cli import options, streams
from theus.cli.opening import asked

_LEAST_SYMBOLS = 2000
# No symbol's line is cheaper than this.
_TOKENS_A_SYMBOL = 4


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
    from theus.context.maps import map_data, render_map

    limit = max(_LEAST_SYMBOLS, budget // _TOKENS_A_SYMBOL)
    with asked(root, refresh=refresh) as project:
        drawn = project.map(text, paths=paths, limit=limit, private=private)
    streams.tell_all(drawn.notices)
    if format_name == "json":
        streams.write_json(map_data(drawn))
    else:
        streams.write(render_map(drawn, format_name, budget))
