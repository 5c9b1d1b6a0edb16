"""Typer."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(
        __name__,
        ("python",),
        ("Typer(", "add_typer(", "typer.run(", ".command(", ".callback("),
        is_local=True,
    ),
)
