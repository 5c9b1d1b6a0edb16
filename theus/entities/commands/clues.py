"""What frameworks say about commands."""

from theus.entities.clues import Clue, Made, Text


class Command(Made):
    """A command, or a group of them. One that is attached to none is a program.

    A program without a name goes by its file's. A group without one adds no word.
    One that `is_derived` counts only if it is attached to a command.
    One that `is_host` is declared elsewhere, so only what is attached to it makes entities.
    One that `is_part` is no program: where it is attached to nothing, it keeps its own word.
    """

    framework: str
    name: Text = ()
    doc: str = ""
    handler: int = 0
    is_derived: bool = False
    is_host: bool = False
    is_part: bool = False


class Attach(Clue):
    """`child` is a subcommand of `parent`. With a `name`, it goes by that there."""

    framework: str
    parent: int
    child: int
    name: Text = ()
    doc: str = ""


class Detail(Clue):
    """What is said of a command after it is made. Its own name and doc come first."""

    framework: str
    command: int
    handler: int = 0
    doc: str = ""
    name: Text = ()


class Program(Clue):
    """A manifest installs code under a name. `targets` are where that may be, likeliest first."""

    name: str
    targets: tuple[int, ...]
    signature: str = ""


class Task(Clue):
    """A command that a tool runs by name. `runner` is what a user types before the name.

    `tool` and the folder tell it from its namesakes. `files` are refs to what it runs.
    """

    tool: str
    runner: str
    name: str
    signature: str = ""
    doc: str = ""
    files: tuple[int, ...] = ()
    # The tasks that it runs: the tool, the folder from the root, and a name that may hold `*`.
    calls: tuple[tuple[str, str, str], ...] = ()
