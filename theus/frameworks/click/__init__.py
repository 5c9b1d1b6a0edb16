"""Click, its forks, and the groups of Flask applications."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(
        __name__,
        ("python",),
        (
            "import click",
            "click import",
            "as click",
            "cloup",
            ".command(",
            ".command\n",
            ".group(",
            "add_command(",
            "Flask(",
            "Quart(",
            "Blueprint(",
            "flask.cli",
        ),
    ),
)
