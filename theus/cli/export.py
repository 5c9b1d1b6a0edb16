"""`theus export`."""

import os
import sys
from typing import Any

import click
from click.core import ParameterSource

from theus.cli import options, streams, values
from theus.cli.opening import asked
from theus.cli.saving import check_destination, save
from theus.export.formats import EXPORT_START, FORMATS, Export
from theus.model.results import Subgraph
from theus.text.terminal import counted

_NO_MATCH = "Nothing matches. Try other words or fewer filters."
_NO_FILES = "The index has no files. See 'theus status --skipped'."


@click.command("export")
@click.argument("name", required=False, shell_complete=values.names)
@options.root
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS)),
    help="By default, the one that the suffix of --output names, or json without --output.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(allow_dash=True, readable=False),
    metavar="FILE",
    default="-",
    help="Write this file instead of standard output.",
)
@options.force
@click.option("--query", metavar="TEXT", help="Only the part around the results for TEXT.")
@options.number("--limit", default=10, least=1, meaning="How many results of --query to take.")
@options.depth(1)
@options.types
@options.paths
@click.option("--guesses", is_flag=True, help="Also include calls matched by name alone.")
@click.option("--private", is_flag=True, help="Include private notes. Do not share the result.")
@options.refresh
def command(
    root: str | None, format_name: str | None, output: str, force: bool, refresh: bool, **part: Any
) -> None:
    """Write the graph as GraphML, DOT, Mermaid or JSON.

    Writes the whole graph, or the part around NAME or the results of --query: what leads to them
    and what they lead to, within --depth edges. Private notes stay out. Exits 1, and writes no
    file, if nothing matches.

    \b
    Examples:
      theus export --output shop.graphml
      theus export Cart.total --depth 2 --format mermaid
      theus export --query "checkout" --format dot | dot -Tsvg > checkout.svg
      theus export --type file --path src/shop --output imports.dot
    """
    from theus.graph.naming import UnknownNameError

    format_name = format_name or _format_of(output)
    query = part.pop("query")
    _refuse_idle("depth", part["name"] is None and query is None, "a NAME or --query")
    _refuse_idle("limit", query is None, "--query")
    if output != "-":
        check_destination(output, root, EXPORT_START, force)
    query = None if query is None else streams.read_text([query])
    try:
        with asked(root, refresh=refresh) as project:
            export = project.export(format=format_name, query=query, **part)
        is_narrowed = query or part["types"] or part["paths"]
        miss = _NO_MATCH if is_narrowed else _NO_FILES
    except UnknownNameError as error:
        export, miss = Export(FORMATS[format_name].write(Subgraph([], [])), 0, 0, []), str(error)
    if output == "-":
        # It is safe to print as it is, and too long to check again.
        sys.stdout.write(export.text)
        sys.stdout.flush()
    elif export.nodes:
        save(output, export.text.encode(), private=part["private"])
        size = f"{counted(export.nodes, 'node')} and {counted(export.edges, 'edge')}"
        streams.tell_all([f"Wrote {size} to {output}."])
    streams.tell_all(export.notices)
    if not export.nodes:
        streams.tell_all([miss])
        raise click.exceptions.Exit(1)


def _format_of(output: str) -> str:
    if output == "-":
        return "json"
    suffix = os.path.splitext(output)[1].lower()
    by_suffix = {each: name for name, known in FORMATS.items() for each in known.suffixes}
    if suffix not in by_suffix:
        raise click.UsageError(
            f"The name {output!r} does not say which format to write. "
            f"Add --format, or end it in one of: {', '.join(by_suffix)}."
        )
    return by_suffix[suffix]


def _refuse_idle(option: str, is_idle: bool, needed: str) -> None:
    source = click.get_current_context().get_parameter_source(option)
    if is_idle and source != ParameterSource.DEFAULT:
        raise click.UsageError(f"--{option} needs {needed}. Give that, or leave --{option} out.")
