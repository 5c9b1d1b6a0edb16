"""Work out a `Term`, given the calls that led to its function."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import NamedTuple

from theus.entities.fact_index import FactFile, FactIndex
from theus.entities.facts import HOLE
from theus.entities.routes.facts import Built, Exposed
from theus.entities.routes.terms import BASE_NAME, PATH_NAME, Kind, Term, member

# Stands for a path that a wrapper is handed, where that is not known.
OPEN = "\1"
_MAX_CHOICES, _MAX_STEPS = 8, 600


class Bound(NamedTuple):
    """A term, its file, and the call of each function whose parameters it may name."""

    term: Term
    file: FactFile
    calls: "Mapping[str, Bound]"

    def part(self, term: Term) -> "Bound":
        return Bound(term, self.file, self.calls)


class Functions:
    """Which functions a call may run, and what they return."""

    def __init__(self, facts: FactIndex) -> None:
        self._exposed: dict[tuple[str, str], list[str]] = defaultdict(list)
        for file, each in facts.each(Exposed):
            maker = file[each.maker].location
            self._exposed[maker, each.key].append(file[each.function].location)
        self.results: dict[str, list[Bound]] = defaultdict(list)
        for file, built in facts.each(Built):
            self.results[file[built.ref].location].append(Bound(built.term, file, {}))
        self.results.pop("", None)

    def called(self, file: FactFile, call: Term) -> list[str]:
        target = file[call.ref]
        found = [] if call.text else [target.location]
        for maker in filter(None, (target.location, *target.sources)):
            found += self._exposed.get((maker, call.text), ())
        return list(dict.fromkeys(filter(None, found)))


class Evaluation:
    """`wanted` are the functions whose callers would tell more, the first that was met first."""

    def __init__(self, functions: Functions) -> None:
        self._functions, self._left = functions, _MAX_STEPS
        self.wanted: dict[str, None] = {}

    def texts(self, bound: Bound) -> list[str]:
        """Empty if it is absent."""
        found = (each if isinstance(each, str) else HOLE for each in self._values(bound))
        return list(dict.fromkeys(islice(found, _MAX_CHOICES)))

    def _values(self, bound: Bound) -> Iterator[str | Bound]:
        """Each text, or record, that it may be."""
        term, self._left = bound.term, self._left - 1
        parts = list(map(bound.part, term.parts))
        match term.kind if self._left > 0 else Kind.UNKNOWN:
            case Kind.ABSENT:
                return
            case Kind.TEXT:
                yield term.text
            case Kind.RECORD:
                yield bound
            case Kind.JOINED:
                yield from map("".join, product(*[self.texts(part) or [HOLE] for part in parts]))
            case Kind.EITHER:
                for part in parts:
                    yield from self._values(part)
            case Kind.DEFAULTED:
                yield from self._defaulted(*parts)
            case Kind.MEMBER:
                for record in self._values(parts[0]):
                    yield from self._entry(record, term.text)
            case Kind.PARAMETER:
                yield from self._argument(bound)
            case Kind.CONSTANT | Kind.CALL:
                yield from self._result(bound)
            case _:
                yield HOLE

    def _defaulted(self, first: Bound, default: Bound) -> Iterator[str | Bound]:
        yield from (found := list(self._values(first)))
        # A setting is as a rule left at its default, but a method that is not known is not.
        if not found or (found == [HOLE] and first.term.kind == Kind.CONSTANT):
            yield from self._values(default)

    def _entry(self, record: str | Bound, key: str) -> Iterator[str | Bound]:
        if isinstance(record, str):
            yield from _as_named(HOLE, key) if not record.strip(HOLE + OPEN) else ()
            return
        unknown: list[str | Bound] = []
        for part in reversed(record.term.parts):
            if part.kind != Kind.ENTRY:
                found = list(self._values(record.part(member(part, key))))
            else:
                found = list(self._values(record.part(part.parts[0]))) if part.text == key else []
            # A spread that is not known seldom holds what the record spells out.
            if any(each not in (HOLE, OPEN) for each in found):
                yield from found
                return
            unknown = unknown or found
        yield from unknown

    def _argument(self, bound: Bound) -> Iterator[str | Bound]:
        term = bound.term
        function = bound.file[term.ref].location
        if (call := bound.calls.get(function)) is None:
            self.wanted[function] = None
            yield _as_named(HOLE, term.text)
            return
        named = (p.parts[0] for p in call.term.parts if (p.kind, p.text) == (Kind.ENTRY, term.text))
        placed = [part for part in call.term.parts if part.kind != Kind.ENTRY][term.position :]
        given = next(named, placed[0] if placed else None)
        found = list(self._values(call.part(given))) if given else []
        for each in found or self._values(bound.part(term.parts[0])):
            yield _as_named(each, term.text) if isinstance(each, str) else each

    def _result(self, bound: Bound) -> Iterator[str | Bound]:
        term, functions = bound.term, self._functions
        target = bound.file[term.ref]
        if term.kind == Kind.CONSTANT and target.literal is not None:
            yield target.literal
            return
        places = functions.called(bound.file, term)
        results = [(place, each) for place in places for each in functions.results.get(place, ())]
        for place, result in results:
            yield from self._values(result._replace(calls={**bound.calls, place: bound}))
        if not results:
            yield HOLE


def _as_named(text: str, name: str) -> str:
    is_path = text == HOLE and PATH_NAME.search(name) and not BASE_NAME.search(name)
    return OPEN if is_path else text
