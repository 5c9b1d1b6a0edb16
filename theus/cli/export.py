"""`theus export`."""

import click


@click.command("export")
def command() -> None:
    """Write the graph for another tool.

    \b
    Example:
      theus export --format dot
    """
