"""`theus completion`: a script for each shell, and the answers that the scripts ask for.

Click finds what fits. Its own scripts are not used: they split names at colons and commas, and in
bash insert them unquoted.
"""

import click

from theus.cli import streams


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.option(
    "--offers",
    nargs=3,
    hidden=True,
    help="For the scripts: the line before the cursor, the line after it, and bash's own word.",
)
@click.pass_context
def command(context: click.Context, shell: str, offers: tuple[str, str, str] | None) -> None:
    """Print the script that makes Tab complete in a shell.

    It completes commands, options, names from the index, and the ids of notes and sessions. Put
    one of these lines in your shell's start-up file.

    \b
    Examples:
      eval "$(theus completion bash)"
      eval "$(theus completion zsh)"
      theus completion fish | source
    """
    if offers is None:
        from importlib.resources import files

        streams.write(files(__name__).joinpath(f"theus.{shell}").read_text("utf-8"))
    else:
        from theus.cli.completion.offers import reply

        streams.write("".join(f"{line}\n" for line in reply(context.find_root(), shell, *offers)))
