"""`theus impact`."""

from typing import Any

import click

from theus.cli import options, streams, values
from theus.cli.opening import asked
from theus.impact.render import impact_data, render_impact, selection_data
from theus.render.formats import FORMATS


@click.command("impact")
@click.argument("names", metavar="[NAME]...", nargs=-1, shell_complete=values.names)
@options.root
@click.option(
    "--diff",
    metavar="REV",
    help="Start from all that differs from this git revision. REV... is its merge base with HEAD. "
    "A..B and A...B compare two commits.",
)
@click.option("--tests", is_flag=True, help="List the tests to run, one a line, never cut.")
@click.option(
    "--strict", is_flag=True, help="With --tests: exit 1 if part of the change was not followed."
)
@options.number("--depth", default=None, least=0, meaning="The most steps to take. All by default.")
@click.option("--guesses", is_flag=True, help="Follow guessed calls too, as --tests always does.")
@options.budget(2000)
@options.private
@options.refresh
@options.output_format(for_llm=True)
def command(
    root: str | None,
    tests: bool,
    strict: bool,
    budget: int,
    refresh: bool,
    format_name: str,
    **change: Any,
) -> None:
    """Show what a change reaches, or which tests to run for it.

    The change is each NAME, and with --diff all that is edited, added, deleted or renamed since
    REV, uncommitted work included. Results come nearest first, each with its reason. A change that
    the graph cannot follow, such as one to a config file, is named on standard error.

    Tests are named as their runner takes them. Jest reads names as patterns unless it is given
    --runTestsByPath.

    \b
    Examples:
      theus impact Cart.total
      theus impact --diff HEAD
      theus impact --diff main... --tests --strict
    """
    if tests and format_name not in ("text", "json"):
        raise click.UsageError("--tests writes text or JSON only. Leave --format out.")
    if strict and not tests:
        raise click.UsageError("--strict judges a selection of tests. Add --tests.")

    if tests:
        # Guesses are always followed.
        del change["guesses"]
        with asked(root, refresh=refresh) as project:
            selection = project.tests_for(**change)
        streams.tell_all(selection.notices)
        names = (test.name for test in selection.tests)
        streams.write_result(format_name, selection_data(selection), names)
        if strict and selection.gaps:
            raise click.exceptions.Exit(1)
        return
    with asked(root, refresh=refresh) as project:
        impact = project.impact(**change)
    streams.tell_all(impact.notices)
    if format_name == "json":
        streams.write_json(impact_data(impact))
    else:
        streams.write(render_impact(impact, FORMATS[format_name], budget))
