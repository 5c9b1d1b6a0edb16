"""What a language tells the engine about itself.

Invariant: a language's `__init__` holds only a `LANGUAGES` tuple of these records and imports
nothing heavy. Its grammar and rules load on first use.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from theus.languages.exposure import ExposureRules
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax
    from theus.languages.testing import TestRules


def lazy(target: str) -> Callable[..., Any]:
    """Stands for `"folder.module:name"`, and loads it when called.

    A function or a class is then called in turn, and anything else is returned.
    """
    module, _, name = target.partition(":")

    def load(*arguments: object) -> Any:
        found = getattr(import_module(f"{__package__}.{module}"), name)
        return found(*arguments) if callable(found) else found

    return load


class Section(NamedTuple):
    """A heading of a prose file. `line` is the title's first line, or its overline."""

    title: str
    level: int
    line: int


class Dependency(NamedTuple):
    """A package that a manifest asks for, named as `<ecosystem>/<name>`."""

    package: str
    line: int


class ManifestError(Exception):
    """A manifest cannot be read. The message says why, in a few words."""


ManifestReader = Callable[[str], list[Dependency]]

# As `Language.constructor`: a constructor bears the name of its class.
CLASS_NAME = "<class>"


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...] = ()
    filenames: tuple[str, ...] = ()
    # Names of programs on a `#!` line, without a version.
    interpreters: tuple[str, ...] = ()
    # Whether a text is in this language. Asked only when another language has the same suffix.
    claims: Callable[[str], bool] | None = None
    # The `kind` of its file nodes: source, doc or config.
    kind: str = "source"
    # Whether a program may fill it in or read it as data, so that edges show little of its effect.
    is_template: bool = False
    # Globs on the file's name that mark a test, wherever the file is.
    test_names: tuple[str, ...] = ()
    # The label of a class's constructor, or `CLASS_NAME`. Walks read it without loading a grammar.
    constructor: str = ""
    syntax: "Callable[[], Syntax] | None" = None
    modules: "Callable[[], ModuleRules] | None" = None
    tests: "Callable[[], TestRules] | None" = None
    exposure: "Callable[[], ExposureRules] | None" = None
    sections: Callable[[str], list[Section]] | None = None
    # A document's way, other than backticks, to name code: a pattern with the group `named`.
    directive: str = ""
    # Readers of the ecosystem's manifests, by a glob on the end of the path.
    manifests: Mapping[str, ManifestReader] = field(default_factory=dict)
