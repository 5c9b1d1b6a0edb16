"""`theus view`."""

import os
import sys

import click

from theus.cli import options, streams
from theus.cli.opening import opened
from theus.cli.saving import check_destination, save
from theus.config.folders import store_folder

_IN_STORE = "view.html"


@click.command("view")
@options.root
@click.option(
    "--output",
    "-o",
    type=click.Path(allow_dash=True, readable=False),
    metavar="FILE",
    help="Write this file, or standard output for -. By default, a private file beside the index.",
)
@options.force
@click.option(
    "--open/--no-open",
    "opens",
    default=None,
    help="Open the page in a browser. By default, only from a terminal on a desktop.",
)
@click.option("--private", is_flag=True, help="Include private notes. Do not share the result.")
@options.refresh
@options.output_format()
def command(
    root: str | None,
    output: str | None,
    force: bool,
    opens: bool | None,
    private: bool,
    refresh: bool,
    format_name: str,
) -> None:
    """Explore the graph in a browser.

    Writes one HTML file that works offline, and prints its path. The page starts from the
    repository's main parts, and leads down to each symbol with its callers, callees and notes.
    Private notes stay out.

    \b
    Examples:
      theus view
      theus view --private
      theus view --output shop.html --no-open
    """
    from theus.view import desktop
    from theus.view.page import PAGE_START, page_of

    if output == "-" and (opens or format_name == "json"):
        flag = "--open" if opens else "--format json"
        raise click.UsageError(f"{flag} needs a file. Give --output a name instead of -.")
    if output not in (None, "-"):
        check_destination(output, root, PAGE_START, force)
    with opened(root, refresh=refresh) as project:
        atlas = project.atlas(private=private)
    page = page_of(atlas, project.root)
    streams.tell_all(atlas.notices)
    if output == "-":
        # Byte for byte, or the hashes in its policy would not match.
        sys.stdout.buffer.write(page)
        sys.stdout.flush()
        return
    path = output or os.path.join(store_folder(project.root), _IN_STORE)
    save(path, page, private=private or not output)
    path = os.path.abspath(path)
    size = {"nodes": len(atlas.nodes), "edges": len(atlas.links)}
    data = {"path": path, **size, "private": private, "notices": atlas.notices}
    streams.write_result(format_name, data, [path])
    if opens is None:
        opens = sys.stdout.isatty() and format_name == "text" and desktop.is_at_hand()
    if opens and not desktop.show(path):
        streams.tell("No browser could be started. Open the file yourself, or set BROWSER.")
