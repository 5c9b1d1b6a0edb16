"""The standard library's argparse."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(
        __name__,
        ("python",),
        (
            "ArgumentParser",
            "ArgParser(",
            "add_subparsers(",
            "add_parser(",
            "set_defaults(",
            "parse_args(",
            "parse_known_args(",
        ),
    ),
)
