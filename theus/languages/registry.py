"""Which language a file is in, and what kind of file it is.

Invariant: languages are found by listing this package's folders, and none is named here. One
that can be parsed wins over one that is only recognised, so a new folder takes over its files.
"""

import os
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase, translate
from functools import cache, lru_cache
from importlib import import_module
from typing import Literal

from theus.errors import TheusError
from theus.languages.spec import Language, ManifestReader

_TEST_FOLDERS = frozenset(
    ("tests", "__tests__", "__test__", "__mocks__", "__fixtures__", "__snapshots__")
) | {"e2e", "testdata", "unittests", "unit_tests", "integration_tests"}
_ROOT_TEST_FOLDERS = frozenset(("test", "testing", "spec", "specs", "cypress"))
_SHEBANG_LIMIT = 256


@cache
def languages() -> tuple[Language, ...]:
    """Every language, sorted by name."""
    home = os.path.dirname(__file__)
    found: list[Language] = []
    for folder in sorted(os.listdir(home)):
        if os.path.isfile(os.path.join(home, folder, "__init__.py")):
            found += import_module(f"{__package__}.{folder}").LANGUAGES
    named: dict[str, Language] = {}
    for language in sorted(found, key=_precedence):
        named.setdefault(language.name, language)
    return tuple(named[name] for name in sorted(named))


@cache
def language_named(name: str) -> Language | None:
    return next((language for language in languages() if language.name == name), None)


def assigned_language(path: str, suffixes: Mapping[str, str]) -> str:
    """The name that the settings give: by a suffix, or a glob on the name. The longest wins."""
    name = path.rpartition("/")[2].lower()
    fitting = (
        key
        for key in suffixes
        if fnmatchcase(
            path.lower() if "/" in key else name, "*" * key.startswith(".") + key.lower()
        )
    )
    return suffixes.get(max(fitting, key=len, default=""), "")


def check_assigned(suffixes: Mapping[str, str]) -> None:
    for key, name in suffixes.items():
        if language_named(name.lower()) is None:
            names = [language.name for language in languages()]
            raise TheusError(
                f"index.suffixes gives {key!r:.60} the language {name!r:.60}, which Theus does not "
                f"know. Use one of: {', '.join(names)}."
            )


def language_of(path: str, text: str, assigned: str = "") -> Language | None:
    """As assigned, else by the file's name, its suffix in any letter case, or its `#!` line."""
    if assigned:
        return language_named(assigned.lower())
    name = path.rpartition("/")[2].lower()
    stem, dot, suffix = name.rpartition(".")
    candidates = (
        _by("filenames").get(name)
        or _by("suffixes").get(dot + suffix)
        or _by("interpreters").get(_interpreter(text))
        # A variant of a well-known name, such as `Dockerfile.dev`.
        or _by("filenames").get(stem)
    )
    if not candidates:
        return None
    for language in candidates[:-1]:
        if language.claims is None or language.claims(text):
            return language
    return candidates[-1]


def manifest_reader(path: str) -> ManifestReader | None:
    """The reader of the packages that this file asks for, if it is a manifest."""
    return (manifest_of(path) or (None, None))[1]


def manifest_of(path: str) -> tuple[Language, ManifestReader] | None:
    if not _may_be_manifest(path.rpartition("/")[2]):
        return None
    for language in languages():
        for glob, reader in language.manifests.items():
            tail = path.split("/")[-1 - glob.count("/") :]
            if fnmatchcase("/".join(tail), glob):
                return language, reader
    return None


@lru_cache(maxsize=256)
def _may_be_manifest(filename: str) -> bool:
    return _any_manifest().match(filename) is not None


@cache
def _any_manifest() -> re.Pattern[str]:
    globs = [glob for language in languages() for glob in language.manifests]
    return re.compile("|".join(translate(glob.rpartition("/")[2]) for glob in globs))


def file_kind(path: str, language: Language | None) -> str:
    """One of source, test, doc and config."""
    *folders, name = path.split("/")
    kind = language.kind if language else "source"
    if kind == "doc" and name.lower().startswith("readme"):
        return kind
    if _holds_tests([folder.lower() for folder in folders]):
        return "test"
    if language and language.test_names and _any_of(language.test_names).match(name):
        return "test"
    return "config" if manifest_reader(path) else kind


def _holds_tests(folders: list[str]) -> bool:
    if not folders:
        return False
    if folders[0] in _ROOT_TEST_FOLDERS or not _TEST_FOLDERS.isdisjoint(folders):
        return True
    # `<package>/test/` is often the testing toolkit that a library ships to its users.
    return "test" in folders[2:] or folders[:2] == ["src", "test"]


def _precedence(language: Language) -> tuple[bool, bool]:
    return language.syntax is None and language.sections is None, language.claims is None


@cache
def _by(field: Literal["filenames", "suffixes", "interpreters"]) -> dict[str, list[Language]]:
    table: dict[str, list[Language]] = {}
    for language in sorted(languages(), key=_precedence):
        for key in getattr(language, field):
            table.setdefault(key.lower(), []).append(language)
    return table


@cache
def _any_of(globs: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, globs)))


def _interpreter(text: str) -> str:
    """The program on a `#!` line, past `env` and other launchers, without its version."""
    if not text.startswith("#!"):
        return ""
    for word in text[2:_SHEBANG_LIMIT].partition("\n")[0].split():
        program = word.rpartition("/")[2].lower().removesuffix(".exe").rstrip("0123456789.")
        if program in _by("interpreters"):
            return program
    return ""
