"""Run over one file the frameworks that apply to it.

Invariant: frameworks are found by listing this package's folders, and none is named here.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from theus.entities.facts import ProjectManifest
from theus.frameworks.prefilter import Candidate, Prefilter
from theus.frameworks.spec import Framework
from theus.languages.spec import Language
from theus.model.entity_facts import EntityFacts

if TYPE_CHECKING:
    from tree_sitter import Node

    from theus.entities.source import Code, Match, Source
    from theus.extract.lowering import Lowering
    from theus.extract.scopes import Regions
    from theus.model.declarations import Declaration

_READ, _CALL = "read.", "call."
# Words that are nearer to each other than this many bytes share one run of a query.
_GAP = 1500
# A query costs by the square of the depth that it goes to.
_MAX_DEPTH = 1000


@cache
def frameworks() -> tuple[Framework, ...]:
    home = os.path.dirname(__file__)
    return tuple(
        framework
        for folder in sorted(os.listdir(home))
        if os.path.isfile(os.path.join(home, folder, "__init__.py"))
        for framework in import_module(f"{__package__}.{folder}").FRAMEWORKS
    )


class Inspection:
    def __init__(self, path: str, text: str, language: Language | None) -> None:
        self._path, self._text, self._language = path, text, language.name if language else ""
        self._applying = _prefilter(self._language).candidates(path, text)
        self._file: Source | None = None

    def code(self, lowering: Lowering, keys: Regions[str], own: list[Declaration]) -> None:
        from theus.entities.constants import fill_literals

        fill_literals(lowering, own)
        if not self._applying:
            return
        from theus.entities.flows import note_flows
        from theus.entities.shapes import call_of
        from theus.entities.source import Code

        file = self._file = Code(self._text, self._language, lowering, keys)
        has_query = any(candidate.framework.query for candidate in self._applying)
        if has_query and _is_too_deep(file.root):
            file.lose(f"entities are looked for at most {_MAX_DEPTH} levels deep")
        for candidate in self._applying:
            readers = _readers(candidate.framework.folder)
            with _contained(file):
                if candidate.framework.query:
                    for capture, match in _matches(candidate, file):
                        given = call_of(match.node) if capture.startswith(_CALL) else match
                        if given:
                            getattr(readers, capture.partition(".")[2])(file, given)
                elif hasattr(readers, "read_code"):
                    readers.read_code(file)
                else:
                    readers.read(file)
        with _contained(file):
            note_flows(file)

    def finish(self, packages: list[str] | None) -> tuple[EntityFacts | None, str]:
        if not self._applying and packages is None:
            return None, ""
        from theus.entities.source import Source

        if (file := self._file) is None:
            file = Source(self._path, self._text, self._language)
            for framework, _, _ in self._applying:
                if not framework.query and hasattr(readers := _readers(framework.folder), "read"):
                    with _contained(file):
                        readers.read(file)
        if packages is not None:
            file.add(ProjectManifest(packages))
        return file.entity_facts(), "; ".join(file.losses)


@contextmanager
def _contained(file: Source) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 - the file keeps its symbols, and is listed
        file.lose(f"its entities could not be read ({type(error).__name__}: {error!s:.200})")


@cache
def _prefilter(language: str) -> Prefilter:
    return Prefilter(
        each for each in frameworks() if language in each.languages or not each.languages
    )


@cache
def _readers(folder: str) -> ModuleType:
    return import_module(f"{folder}.readers")


def _matches(candidate: Candidate, file: Code) -> list[tuple[str, Match]]:
    from tree_sitter import QueryCursor

    from theus.entities.source import Match
    from theus.extract.grammar import query_of

    framework = candidate.framework
    query = query_of(file.lowering.syntax, (_query_file(framework),))
    source, found = file.lowering.source, {}
    for stretch in _stretches(source, candidate) if framework.is_local else [(0, len(source))]:
        cursor = QueryCursor(query)
        cursor.set_max_start_depth(_MAX_DEPTH)
        cursor.set_byte_range(*stretch)
        for index, captures in cursor.matches(file.root):
            if main := next((name for name in captures if name.startswith((_READ, _CALL))), None):
                node = captures[main][0]
                others = tuple(nodes[0].start_byte for nodes in captures.values())
                found[node.start_byte, node.end_byte, index, others] = main, Match(node, captures)
    return [found[place] for place in sorted(found)]


def _is_too_deep(root: Node) -> bool:
    level = [root]
    for left in range(_MAX_DEPTH, 0, -1):
        # Few nodes have enough below them to reach that far.
        level = [each for node in level for each in node.children if each.descendant_count > left]
        if not level:
            return False
    return True


@cache
def _query_file(framework: Framework) -> Path:
    return Path(__file__).with_name(framework.folder.rpartition(".")[2]) / (framework.query or "")


def _stretches(source: bytes, candidate: Candidate) -> Iterator[tuple[int, int]]:
    places = [
        found.span()
        for pattern in candidate.patterns
        for found in re.finditer(pattern.encode(), source)
    ]
    for word in map(str.encode, candidate.words):
        at = source.find(word)
        while at >= 0:
            places.append((at, at + len(word)))
            at = source.find(word, at + len(word))
    start = end = -_GAP - 1
    for first, last in sorted(places):
        if first > end + _GAP:
            if end > 0:
                yield start, end
            start = first
        end = max(end, last)
    if end > 0:
        yield start, end
