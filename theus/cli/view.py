"""`theus view`."""

import click


@click.command("view")
def command() -> None:
    """Explore the graph in a browser."""
