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


def routes(facts: FactIndex) -> Iterator[Found[Route]]:
    classes = {found.file[found.fact.ref].location: found for found in facts.each(Controller)}
    classes.pop("", None)
    actions: dict[str, list[Found[Action]]] = defaultdict(list)
    for found in facts.each(Action):
        actions[found.file[found.fact.owner].location].append(found)
    for location, (_, controller) in classes.items():
        if controller.is_abstract:
            continue
        names = _ancestry(location, classes)
        ancestry, hidden = [classes[name] for name in names], set[str]()
        for name in names:
            own = [found for found in actions[name] if found.fact.name not in hidden]
            hidden.update(found.fact.name for found in own)
            for found in own:
                yield from _served(found, ancestry, ancestry[: names.index(name)])


def _ancestry(location: str, classes: dict[str, Found[Controller]]) -> list[str]:
    ancestry = [location]
    for each in ancestry:
        file, fact = classes[each]
        for base in (file[ref].location for ref in fact.bases):
            if base in classes and base not in ancestry and len(ancestry) < _MAX_LINEAGE:
                ancestry.append(base)
    return ancestry


def _served(
    found: Found[Action], ancestry: list[Found[Controller]], heirs: list[Found[Controller]]
) -> Iterator[Found[Route]]:
    file, action = found
    prefixes = next(([f.text(p) for p in c.prefixes] for f, c in ancestry if c.prefixes), [])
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
