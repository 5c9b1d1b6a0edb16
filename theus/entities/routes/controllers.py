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


def routes(evidence: FactIndex) -> Iterator[Found[Route]]:
    classes = {found.file[found.clue.ref].thing: found for found in evidence.each(Controller)}
    classes.pop("", None)
    actions: dict[str, list[Found[Action]]] = defaultdict(list)
    for found in evidence.each(Action):
        actions[found.file[found.clue.owner].thing].append(found)
    for thing, (_, controller) in classes.items():
        if controller.is_abstract:
            continue
        names = _lineage(thing, classes)
        lineage, hidden = [classes[name] for name in names], set[str]()
        for name in names:
            own = [found for found in actions[name] if found.clue.name not in hidden]
            hidden.update(found.clue.name for found in own)
            for found in own:
                yield from _served(found, lineage, lineage[: names.index(name)])


def _lineage(thing: str, classes: dict[str, Found[Controller]]) -> list[str]:
    lineage = [thing]
    for each in lineage:
        file, clue = classes[each]
        for base in (file[ref].thing for ref in clue.bases):
            if base in classes and base not in lineage and len(lineage) < _MAX_LINEAGE:
                lineage.append(base)
    return lineage


def _served(
    found: Found[Action], lineage: list[Found[Controller]], heirs: list[Found[Controller]]
) -> Iterator[Found[Route]]:
    file, action = found
    prefixes = next(([f.text(p) for p in c.prefixes] for f, c in lineage if c.prefixes), [])
    if action.path is None and not prefixes:
        return
    own, at, handler = file.text(action.path or ()), action.at, action.handler
    if heir := next((each for each in heirs if action.name in each.clue.overrides), None):
        file, (at, handler) = heir.file, heir.clue.overrides[action.name]
    tokens = {token: text for _, c in reversed(lineage) for token, text in c.tokens.items()}
    for prefix in [""] if action.is_absolute else prefixes or [""]:
        path = joined(prefix, own)
        for token, text in tokens.items():
            path = path.replace(token, text or action.name)
        controller = lineage[0].clue
        route = Route(at, controller.framework, 0, action.methods, (path,), handler)
        route.is_template, route.ignores_case = True, controller.ignores_case
        yield Found(file, route)
