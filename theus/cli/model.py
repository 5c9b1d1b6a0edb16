"""`theus model`."""

import click

from theus.cli import options, streams
from theus.cli.opening import opened


@click.group("model")
def command() -> None:
    """Manage the sentence model that finds notes by their meaning.

    \b
    Example:
      theus model install
    """


@command.command("install")
@click.argument("name", required=False)
@options.root
@options.refresh
@options.output_format()
def install(name: str | None, root: str | None, refresh: bool, format_name: str) -> None:
    """Download a model, print its folder, and set search.model in your config.

    NAME is a repository of the Hugging Face Hub that has an ONNX file, by default
    Xenova/all-MiniLM-L6-v2 (23 MB), or a folder of your own. It needs the extra
    theus-index[semantic]. No other command opens a connection.

    With --root, that project's notes are read with the model at once.

    \b
    Example:
      theus model install
    """
    from theus.api import Project

    folder, notices = Project.install_model(name), []
    if root and refresh:
        with opened(root) as project:
            notices = project.recall("notes", limit=1_000_000).notices
    streams.tell_all(notices)
    streams.write_result(format_name, {"folder": folder, "notices": notices}, [folder])
