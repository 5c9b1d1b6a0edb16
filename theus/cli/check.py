"""`theus check`."""

import click

from theus.checks.render import findings_data, render_findings
from theus.cli import options, streams
from theus.cli.opening import asked


@click.command("check")
@click.option("--unused", is_flag=True, help="List the functions and types that nothing reaches.")
@click.option("--cycles", is_flag=True, help="List import cycles, each by its shortest example.")
@click.option("--diff", metavar="REV", help="Leave out what this revision had already.")
@options.root
@options.refresh
@options.output_format()
def command(
    unused: bool, cycles: bool, diff: str | None, root: str | None, refresh: bool, format_name: str
) -> None:
    """Find unused code and import cycles, for CI.

    With neither flag, it looks for both. Entry points, exported API, overrides, framework hooks and
    all that `theus usages` has a possible use for are not unused. Exits 1 on a finding.

    \b
    Examples:
      theus check
      theus check --unused --diff origin/main...
    """
    with asked(root, refresh=refresh) as project:
        findings = project.check(
            unused=unused or not cycles, cycles=cycles or not unused, diff=diff
        )
    streams.tell_all(findings.notices)
    if format_name == "json":
        streams.write_json(findings_data(findings))
    else:
        streams.write(render_findings(findings))
    if findings.results or findings.cycles:
        raise click.exceptions.Exit(1)
