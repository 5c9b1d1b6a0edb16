"""Give each request its whole URL, from the wrappers and clients that it goes through."""

from collections import defaultdict
from collections.abc import Iterator

from theus.entities.fact_index import FactFile, FactIndex
from theus.entities.facts import HOLE, At
from theus.entities.routes.facts import (
    ANY,
    METHODS,
    Client,
    DefaultBase,
    PathCall,
    Request,
    Supplied,
    Wrapper,
)
from theus.text.urls import is_inside, split_origin

# Where a request is sent, its method and its URL.
Sent = tuple[FactFile, At, str, str]


class Senders:
    def __init__(self, facts: FactIndex) -> None:
        self._facts = facts
        self._supplied = {
            (file.path, fact.ref): fact.library for file, fact in facts.each(Supplied)
        }
        self._defaults: dict[tuple[str, str], list[str]] = defaultdict(list)
        for file, default in facts.each(DefaultBase):
            project = facts.scope(file.path)
            self._defaults[project, default.library].append(file.text(default.base))
        self._known: dict[tuple[str, int], list[str]] = {}

    def requests(self) -> Iterator[Sent]:
        for file, request in self._facts.each(Request):
            for base in self.bases(file, request.client):
                yield file, request.at, request.method, _under(base, file.text(request.url))
        yield from self._wrapped()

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

    def _wrapped(self) -> Iterator[Sent]:
        wrappers = defaultdict(list)
        for home, wrapper in self._facts.each(Wrapper):
            if location := home[wrapper.function].location:
                wrappers[location].append((home, wrapper))
        for file, call in self._facts.each(PathCall) if wrappers else ():
            target, given = file[call.function], dict(enumerate(map(file.text, call.arguments)))
            for home, wrapper in wrappers.get(target.location, ()):
                if not (path := given.get(wrapper.position, "")).strip(HOLE):
                    continue
                url = home.text(wrapper.before) + path + home.text(wrapper.after)
                method = given.get(wrapper.method_position, wrapper.method or call.method).upper()
                for base in self.bases(home, wrapper.client):
                    yield file, call.at, method if method in METHODS else ANY, _under(base, url)


def _under(base: str, url: str) -> str:
    if not base or split_origin(url)[0] is not None:
        return url
    # What is unknown may be a whole URL, but a base that is outside stays so.
    host = split_origin(base)[0]
    if url.startswith(HOLE) and (host is None or is_inside(host)):
        return url
    return f"{base.rstrip('/')}/{url.lstrip('/')}" if url else base
