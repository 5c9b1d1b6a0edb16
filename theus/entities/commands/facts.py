"""What frameworks say about commands."""

from theus.entities.facts import AllocationSite, EntityFact, Text


class Command(AllocationSite):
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
    # A program with no handler and just one command is that command.
    collapses: bool = False


class Attach(EntityFact):
    """`child` is a subcommand of `parent`. With a `name`, it goes by that there."""

    framework: str
    parent: int
    child: int
    name: Text = ()
    doc: str = ""


class Detail(EntityFact):
    """What is said of a command after it is made. Its own name and doc come first."""

    framework: str
    command: int
    handler: int = 0
    doc: str = ""
    name: Text = ()


class Program(EntityFact):
    """A manifest installs code under a name. `targets` are where that may be, likeliest first."""

    name: str
    targets: tuple[int, ...]


class Task(EntityFact):
    """A command that a tool runs by name. `runner` is what a user types before the name.

    `files` are refs to what it runs, and `needs` to what it only reads.
    """

    tool: str
    runner: str
    name: str
    # What points the runner at another folder.
    folder_flag: str
    doc: str = ""
    files: tuple[int, ...] = ()
    needs: tuple[int, ...] = ()
    # The tasks that it runs: the tool, a folder from its own, and a name that may hold `*`.
    calls: tuple[tuple[str, str, str], ...] = ()


class TaskFiles(EntityFact):
    """The tasks of the files that match `pattern`, a path from the root, are this file's."""

    pattern: str
