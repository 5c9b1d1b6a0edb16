"""Routes that a function of the repository registers for its callers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from theus.entities.fact_index import FactFile, FactIndex, Found
from theus.entities.facts import EntityFact, Text
from theus.entities.routes.facts import ANY, METHODS, Condition, Route
from theus.entities.routes.paths import spell_converter
from theus.model.entity_facts import ResolvedFacts


class Slot(Struct, array_like=True):
    """A parameter. Its `position` is -1 if it can only be given by name."""

    name: str
    position: int = -1


class Registrar(EntityFact):
    """A function that hands its parameters to a registration, which stands at `at`."""

    framework: str
    function: int
    # A parameter, or else a ref of the function's own file.
    router: Slot | int
    path: Slot
    is_list: bool
    before: Text
    after: Text
    # Matches a variable of a path, with the groups `name` and `kind`.
    variable: str
    handler: Slot
    methods: Slot | None
    # The methods where the caller lists none, and those where nobody does.
    listed: tuple[str, ...]
    usual: str
    # What runs for any method of a handler that is a class.
    dispatcher: str
    name: Slot | None


class Argument(Struct, array_like=True):
    """All that an argument may be to a registrar, since its file cannot know which it is."""

    texts: tuple[Text, ...] = ()
    is_list: bool = False
    ref: int = 0
    handler: int = 0
    name: str = ""
    # Those of a class.
    members: dict[str, int] = {}


class RegistrarCall(EntityFact):
    """It counts only if `function` is a `Registrar`. `is_open` says that more may be named."""

    function: int
    arguments: list[Argument]
    keywords: dict[str, Argument]
    is_open: bool

    def given(self, slot: Slot | None) -> Argument | None:
        if slot is None:
            return None
        if slot.name in self.keywords:
            return self.keywords[slot.name]
        return self.arguments[slot.position] if 0 <= slot.position < len(self.arguments) else None


def with_registered(facts: FactIndex, routes: list[Found[Route]]) -> list[Found[Route]]:
    """The routes of a registrar's calls take the place of the one that it spells in part."""
    registrars = defaultdict(list)
    for found in facts.each(Registrar):
        registrars[found.file[found.fact.function].location].append(found)
    registrars.pop("", None)
    if not registrars:
        return routes
    added, replaced = [], set()
    for file, call in facts.each(RegistrarCall):
        for home, registrar in registrars.get(file[call.function].location, ()):
            for route in _routes(file, call, home, registrar):
                added.append(route)
                replaced.add((home.path, registrar.at))
    return [each for each in routes if (each.file.path, each.fact.at) not in replaced] + added


def _routes(
    file: FactFile, call: RegistrarCall, home: FactFile, registrar: Registrar
) -> Iterator[Found[Route]]:
    paths, view = call.given(registrar.path), call.given(registrar.handler)
    if not paths or not view or not view.handler or paths.is_list != registrar.is_list:
        return
    if isinstance(registrar.router, Slot):
        router = (call.given(registrar.router) or Argument()).ref
    else:
        router = len(file.targets)
        targets = [*file.targets, home[registrar.router]]
        file = FactFile(file.path, file.language, ResolvedFacts(file.by_type, targets))
    if not router:
        return
    named = call.given(registrar.name)
    name = file.text(named.texts[0]) if named and named.texts else view.name
    listed = _methods(file, call, registrar)
    for text in paths.texts:
        path = re.sub(
            registrar.variable,
            spell_converter,
            home.text(registrar.before) + file.text(text) + home.text(registrar.after),
        )
        methods = listed or (registrar.usual,)
        route = Route(call.at, registrar.framework, router, methods, (path,), view.handler)
        route.name = name
        for each in _of_class(route, view, registrar, listed) if view.members else [route]:
            yield Found(file, each)


def _methods(file: FactFile, call: RegistrarCall, registrar: Registrar) -> tuple[str, ...]:
    given = call.given(registrar.methods)
    if given is None:
        return (ANY,) if registrar.methods and call.is_open else registrar.listed
    named = tuple(dict.fromkeys(file.text(text).upper() for text in given.texts))
    return named if named and set(named) <= set(METHODS) else (ANY,)


def _of_class(
    route: Route, view: Argument, registrar: Registrar, listed: tuple[str, ...]
) -> Iterator[Route]:
    """Unless methods are listed, a class serves those that it has."""
    for method in listed or [name.upper() for name in view.members if name.upper() in METHODS]:
        runs = view.members.get(method.lower(), 0), view.members.get(registrar.dispatcher, 0)
        needed = () if listed else runs[: 1 + (method == registrar.usual)]
        yield replace(route, methods=(method,), also=runs, conditions=tuple(map(Condition, needed)))
