"""Give each request its whole URL, from the wrappers and clients that it goes through."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from theus.entities.fact_index import FactFile, FactIndex, Found
from theus.entities.facts import HOLE, At
from theus.entities.routes.evaluation import OPEN, Bound, Evaluation, Functions
from theus.entities.routes.facts import (
    ANY,
    METHODS,
    Client,
    DefaultBase,
    PathCall,
    Request,
    Sending,
    Supplied,
)
from theus.text.urls import has_literal, is_inside, split_origin

_MAX_WRAPPERS, _MAX_CALLS = 8, 20_000


class Sent(NamedTuple):
    """A request as far as one place knows it, and as each caller of that place makes it.

    `requests` are methods with URLs. There are none while the path is still to be given.
    """

    file: FactFile
    at: At
    requests: list[tuple[str, str]]
    callers: "list[Sent]"

    def places(self) -> Iterator[tuple[str, At]]:
        if self.requests:
            yield self.file.path, self.at
        for caller in self.callers:
            yield from caller.places()


class Senders:
    def __init__(self, facts: FactIndex) -> None:
        self._facts, self._functions = facts, Functions(facts)
        self._supplied = {
            (file.path, fact.ref): fact.library for file, fact in facts.each(Supplied)
        }
        self._defaults: dict[tuple[str, str], list[str]] = defaultdict(list)
        for file, default in facts.each(DefaultBase):
            project = facts.scope(file.path)
            self._defaults[project, default.library].append(file.text(default.base))
        self._known: dict[tuple[str, int], list[str]] = {}
        self._calls: dict[str, list[Found[PathCall]]] = defaultdict(list)
        for found in facts.each(PathCall):
            for function in self._functions.called(found.file, found.fact.call):
                self._calls[function].append(found)
        self._calls_left = 0

    def requests(self) -> list[Sent]:
        sent = [
            Sent(file, each.at, _whole([each.method], bases, [file.text(each.url)]), [])
            for file, each in self._facts.each(Request)
            if (bases := self.bases(file, each.client))
        ]
        assumed: list[Sent] = []
        for file, sending in self._facts.each(Sending):
            self._calls_left = _MAX_CALLS
            if bases := [HOLE] if sending.is_assumed else self.bases(file, sending.client):
                followed = self._followed(Found(file, sending), bases, [])
                (assumed if sending.is_assumed else sent).append(followed)
        taken = {place for each in sent for place in each.places()}
        return sent + [each for each in assumed if (each.file.path, each.at) not in taken]

    def _followed(
        self, start: Found[Sending], bases: list[str], way: list[tuple[str, Found[PathCall]]]
    ) -> Sent:
        """`way` has each wrapper with the call of it, the innermost first."""
        calls: Mapping[str, Bound] = {}
        for function, (file, call) in reversed(way):
            calls = {**calls, function: Bound(call.call, file, calls)}
        evaluation = Evaluation(self._functions)
        urls = evaluation.texts(Bound(start.fact.url, start.file, calls))
        methods = evaluation.texts(Bound(start.fact.method, start.file, calls))
        file, at = (way[-1][1].file, way[-1][1].fact.at) if way else (start.file, start.fact.at)
        sent = Sent(file, at, _whole(methods or ["GET"], bases, urls), [])
        passed = {function for function, _ in way}
        wrapper = next((f for f in evaluation.wanted if f in self._calls and f not in passed), "")
        for found in self._calls.get(wrapper, ()):
            self._calls_left -= 1
            if self._calls_left < 0 or len(way) == _MAX_WRAPPERS:
                limit = f"{_MAX_WRAPPERS} wrappers and {_MAX_CALLS:,} calls"
                self._facts.lose(start.file, f"a request is followed through at most {limit}")
                break
            sent.callers.append(self._followed(start, bases, [*way, (wrapper, found)]))
        return sent

    def bases(self, file: FactFile, client: int) -> list[str]:
        """Empty if the ref holds no client."""
        if (file.path, client) not in self._known:
            bases = list(dict.fromkeys(self._bases(file, client)))
            # A client that is known by its type alone yields to the one that flows there.
            telling = [base for base in bases if base.strip(HOLE)]
            self._known[file.path, client] = telling or sorted(bases)[:1]
        return self._known[file.path, client]

    def _bases(self, file: FactFile, client: int) -> list[str]:
        if not client:
            return [""]
        library = self._supplied.get((file.path, client))
        if library is not None and not file[client].location:
            return self._defaults.get((self._facts.scope(file.path), library), [""])
        return [
            home.text(allocation.base)
            for home, allocation in self._facts.objects(Client, file[client])
        ]


def _whole(methods: list[str], bases: list[str], urls: list[str]) -> list[tuple[str, str]]:
    verbs = [each.upper() if each.upper() in METHODS else ANY for each in methods]
    known = [url.replace(OPEN, HOLE) for url in urls if _is_known(url)]
    return [(verb, _under(base, url)) for verb, base, url in product(verbs, bases, known)]


def _is_known(url: str) -> bool:
    """Not where the path is all unknown, or ends in one that a wrapper is handed."""
    host, path = split_origin(url.replace(OPEN, HOLE))
    if host and not is_inside(host):
        return True
    own = url.partition("?")[0]
    return (HOLE not in path or has_literal(path)) and (
        OPEN not in own or has_literal(own.rpartition(OPEN)[2])
    )


def _under(base: str, url: str) -> str:
    if not base or split_origin(url)[0] is not None:
        return url
    # What is unknown may be a whole URL, but a base that is outside stays so.
    host = split_origin(base)[0]
    if url.startswith(HOLE) and (host is None or is_inside(host)):
        return url
    return f"{base.rstrip('/')}/{url.lstrip('/')}" if url else base
