"""Routes that are written on classes and their methods, and that subclasses inherit."""

from collections import defaultdict
from collections.abc import Iterator

from theus.entities.fact_index import FactIndex, Found
from theus.entities.facts import At, EntityFact, Text
from theus.entities.routes.facts import Route
from theus.entities.routes.paths import joined

_MAX_LINEAGE = 20


class Action(EntityFact):
    """A method of the class `owner`. Without a `path`, it is served only under a prefix."""

    owner: int
    name: str
    methods: tuple[str, ...]
    path: Text | None
    handler: int
    is_absolute: bool = False


class Controller(EntityFact):
    """A class. Without `prefixes` it has those of its nearest base that has any.

    `tokens` are replaced in its paths, an empty one by the name of the action. `overrides` are
    its methods that repeat no path.
    """

    framework: str
    ref: int
    bases: list[int]
    prefixes: list[Text]
    is_abstract: bool
    tokens: dict[str, str]
    overrides: dict[str, tuple[At, int]]
    ignores_case: bool = False
    # Without a prefix, it is served only where a `Locator` leads to it.
    needs_prefix: bool = False


class Locator(EntityFact):
    """The class `owner` hands all that is under `path` to the class `child`."""

    owner: int
    path: Text
    child: int


def routes(facts: FactIndex) -> Iterator[Found[Route]]:
    classes = {found.file[found.fact.ref].location: found for found in facts.each(Controller)}
    classes.pop("", None)
    actions: dict[str, list[Found[Action]]] = defaultdict(list)
    for found in facts.each(Action):
        actions[found.file[found.fact.owner].location].append(found)
    ancestries = {location: _ancestry(location, classes) for location in classes}
    inherited = {base for names in ancestries.values() for base in names[1:]}
    prefixes = _prefixes(facts, classes, ancestries)
    for location, (_, controller) in classes.items():
        # What implements it may lack the import that would have had it read.
        stands_in = controller.needs_prefix and location not in inherited
        if (controller.is_abstract and not stands_in) or (
            controller.needs_prefix and not prefixes[location]
        ):
            continue
        names = ancestries[location]
        ancestry, hidden = [classes[name] for name in names], set[str]()
        for name in names:
            own = [found for found in actions[name] if found.fact.name not in hidden]
            hidden.update(found.fact.name for found in own)
            for found in own:
                yield from _served(
                    found, ancestry, ancestry[: names.index(name)], prefixes[location]
                )


def _prefixes(
    facts: FactIndex, classes: dict[str, Found[Controller]], ancestries: dict[str, list[str]]
) -> dict[str, list[str]]:
    heirs: dict[str, list[str]] = defaultdict(list)
    prefixes = {}
    for location, names in ancestries.items():
        written = (classes[name] for name in names)
        prefixes[location] = next(
            (list(map(f.text, c.prefixes)) for f, c in written if c.prefixes), []
        )
        for name in names:
            heirs[name].append(location)
    pending: list[tuple[str, str, tuple[str, ...]]] = [
        (each, prefix, (each,)) for each in classes for prefix in prefixes[each]
    ]
    locators: dict[str, list[Found[Locator]]] = defaultdict(list)
    for found in facts.each(Locator):
        locators[found.file[found.fact.owner].location].append(found)
    for location, prefix, way in pending:
        for file, locator in (found for name in ancestries[location] for found in locators[name]):
            for child in heirs[file[locator.child].location]:
                if child not in way and len(prefixes[child]) < _MAX_LINEAGE:
                    prefixes[child].append(path := joined(prefix, file.text(locator.path)))
                    pending.append((child, path, (*way, child)))
    return prefixes


def _ancestry(location: str, classes: dict[str, Found[Controller]]) -> list[str]:
    ancestry = [location]
    for each in ancestry:
        file, fact = classes[each]
        for base in (file[ref].location for ref in fact.bases):
            if base in classes and base not in ancestry and len(ancestry) < _MAX_LINEAGE:
                ancestry.append(base)
    return ancestry


def _served(
    found: Found[Action],
    ancestry: list[Found[Controller]],
    heirs: list[Found[Controller]],
    prefixes: list[str],
) -> Iterator[Found[Route]]:
    file, action = found
    if action.path is None and not prefixes:
        return
    own, at, handler = file.text(action.path or ()), action.at, action.handler
    if heir := next((each for each in heirs if action.name in each.fact.overrides), None):
        file, (at, handler) = heir.file, heir.fact.overrides[action.name]
    tokens = {token: text for _, c in reversed(ancestry) for token, text in c.tokens.items()}
    for prefix in [""] if action.is_absolute else prefixes or [""]:
        path = joined(prefix, own)
        for token, text in tokens.items():
            path = path.replace(token, text or action.name)
        controller = ancestry[0].fact
        route = Route(at, controller.framework, 0, action.methods, (path,), handler)
        route.is_template, route.ignores_case = True, controller.ignores_case
        yield Found(file, route)
