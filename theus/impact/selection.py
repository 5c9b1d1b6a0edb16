"""Turn what a change reaches into the names that a test runner takes.

Invariant: each name comes once, and names a test that exists now.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial

from theus.impact.dependents import ReverseDependencies, rules_for
from theus.impact.ordering import likeliest_first
from theus.impact.reach import holders_of, spread
from theus.languages.registry import language_named
from theus.languages.testing import Case
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS
from theus.model.graph import Node
from theus.model.impact import DELETED, IMPORTS, Change, Impacted, SelectedTest


class Suite:
    def __init__(self, rdeps: ReverseDependencies) -> None:
        self._rdeps, self._hierarchy = rdeps, rdeps.hierarchy
        self._members, self._lineage = cache(self._find_members), cache(rdeps.hierarchy.lineage)
        self._heirs = cache(self._find_heirs)
        self._in_file = cache(lambda file: list(self._find_in_file(file)))
        self._verdicts: dict[str, bool] = {}
        self.names_for = cache(lambda node: list(filter(None, self._find(node))))

    def select(
        self, changes: Sequence[Change], depth: int | None
    ) -> tuple[list[SelectedTest], list[Impacted]]:
        """The tests, and all that was reached on the way."""
        chosen: dict[str, SelectedTest] = {}
        reached = list(spread(self._rdeps, changes, depth, partial(holders_of, self._rdeps)))
        for each in reached:
            is_gone = each.reason == DELETED and each.node.type == "symbol"
            if not is_gone and each.reason != IMPORTS:
                for name in self.names_for(each.node):
                    chosen.setdefault(name, SelectedTest(name, each))
        return likeliest_first(list(chosen.values()), changes), reached

    def notices(self) -> list[str]:
        return list(self._rdeps.settings.notices)

    @cached_property
    def files(self) -> list[Node]:
        """The files of tests, by path."""
        heads = sorted(h for h in self._hierarchy.reader.blocks().values() if h.startswith("file:"))
        return [
            file
            for file in map(self._hierarchy.node, heads)
            if file and self._rdeps.is_in_tests(file)
        ]

    def _find(self, node: Node) -> Iterator[str | None]:
        if node.type == "entity":
            return
        if node.type == "file":
            rules = rules_for(node.language)
            if rules.has_inline_tests and node.kind != "test":
                yield from self._in_file(node)
            for file in self.files:
                is_alike = file.language == node.language
                if file == node or (is_alike and rules.governs(node.path or "", file.path or "")):
                    yield from self._in_file(file)
            return
        chain = self._chain(node)
        if not self._rdeps.is_in_tests(node):
            case = Case(node.path or "", chain, [], self._rdeps.settings, self._verdicts)
            yield rules_for(node.language).doctest(case)
        if node.kind in CLASS_KINDS:
            yield from self._all_in(node, chain)
        elif chain[1:] and chain[-2].kind in CLASS_KINDS:
            # A method runs in each subclass that inherits it.
            for heir in self._heirs(chain[-2]):
                if heir == chain[-2] or any(node.id == each.id for each in self._members(heir)):
                    yield self._name(heir, [*self._chain(heir), node])
        else:
            yield self._name(node, chain)

    def _find_in_file(self, file: Node) -> Iterator[str | None]:
        yield self._name(file, [])
        for member in self._hierarchy.members(file):
            yield from self._all_in(file, [member])

    def _all_in(self, place: Node, chain: list[Node]) -> Iterator[str | None]:
        if not self._holds_tests(place, chain):
            return
        yield self._name(place, chain)
        if chain[-1].kind in CLASS_KINDS:
            for member in self._members(chain[-1]):
                if member not in chain:
                    yield from self._all_in(place, [*chain, member])

    def _name(self, place: Node, chain: list[Node]) -> str | None:
        file = self._hierarchy.file_of(place)
        if file is None or not self._holds_tests(place, chain) or not _is_code(file):
            return None
        classes = [node for node in chain if node.kind in CLASS_KINDS]
        lineage = self._lineage(classes[-1]) if classes else []
        return rules_for(file.language).name(
            Case(file.path or "", chain, lineage, self._rdeps.settings, self._verdicts)
        )

    def _holds_tests(self, place: Node, chain: list[Node]) -> bool:
        is_inline = rules_for(place.language).is_inline
        return self._rdeps.is_in_tests(place) or any(is_inline(n, self._rdeps.lines) for n in chain)

    def _chain(self, node: Node) -> list[Node]:
        return [*reversed(self._hierarchy.owners(node)), node]

    def _find_heirs(self, node: Node) -> list[Node]:
        """The class and its subclasses, as far as they are in tests."""
        heirs = filter(self._rdeps.is_in_tests, self._hierarchy.descendants(node))
        return sorted(heirs, key=lambda each: (each != node, each.id))

    def _find_members(self, node: Node) -> list[Node]:
        """Its own, and those that it inherits and does not replace."""
        found: list[Node] = []
        for each in self._lineage(node):
            taken = {member.label for member in found}
            found += [
                member for member in self._hierarchy.members(each) if member.label not in taken
            ]
        return [member for member in found if member.kind in FUNCTION_KINDS | CLASS_KINDS]


def _is_code(file: Node) -> bool:
    """Data files and templates share the tests' folders."""
    language = language_named(file.language or "")
    if language is None or language.is_template:
        return False
    return bool(language.syntax or language.test_names or language.interpreters)
