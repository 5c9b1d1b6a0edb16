"""A file's place gives its path, and its exports the methods."""

import re
from collections.abc import Iterator

from theus.entities.facts import At
from theus.entities.routes.facts import ANY, METHODS, Condition, Route
from theus.entities.routes.paths import placeholder
from theus.entities.source import Code
from theus.extract.scopes import DraftDeclaration
from theus.model.declarations import WHOLE
from theus.model.expressions import ANY_ROLE, Op

_NAME = "nextjs"
# The routers' folders are beside one of these, or in a `src` that is.
_MARKS = ("package.json", *(f"next.config.{suffix}" for suffix in ("js", "mjs", "ts")))
_DYNAMIC = re.compile(r"\[{1,2}(\.\.\.)?([^\[\]]+)\]{1,2}")
_NOT_PAGES = (["_app"], ["_document"], ["_error"], ["_middleware"])
_NOT_SERVED = (".d", ".test", ".spec", ".stories")


def read_code(file: Code) -> None:
    parts = file.path.rpartition(".")[0].split("/")
    if parts[-1].endswith(_NOT_SERVED):
        return
    for depth, folder in enumerate(parts[:-1]):
        inside = parts[depth + 1 :]
        if folder == "app" and inside[-1] in ("page", "route"):
            segments, is_page = _app_segments(inside[:-1]), inside[-1] == "page"
            exports = {"default": "GET"} if is_page else {method: method for method in METHODS}
        elif folder == "pages" and inside not in _NOT_PAGES:
            segments = inside[:-1] if inside[-1] == "index" else inside
            exports = dict.fromkeys(("default", WHOLE), ANY if inside[0] == "api" else "GET")
        else:
            continue
        if segments is not None:
            levels = len(inside) + (depth > 0 and parts[depth - 1] == "src")
            beside = tuple(Condition(file.place("../" * levels + mark)) for mark in _MARKS)
            _declare(file, segments, exports, beside)


def _app_segments(folders: list[str]) -> list[str] | None:
    """None for a private folder, and for one that intercepts a route that is declared elsewhere."""
    if any(folder.startswith(("_", "(.")) for folder in folders):
        return None
    return [folder.replace("%5F", "_") for folder in folders if not folder.startswith(("(", "@"))]


def _declare(
    file: Code, segments: list[str], exports: dict[str, str], beside: tuple[Condition, ...]
) -> None:
    spelled = [_DYNAMIC.sub(_spell, segment) for segment in segments]
    is_optional = bool(segments) and segments[-1].startswith("[[")
    paths = [spelled, spelled[:-1]] if is_optional else [spelled]
    for name, at, handler in _exported(file, exports):
        for path in paths:
            methods, text = (exports[name],), ("/".join(path),)
            file.add(Route(at, _NAME, 0, methods, text, handler, "npm/next", conditions=beside))


def _spell(found: re.Match[str]) -> str:
    return placeholder(found[2], is_rest=bool(found[1]))


def _exported(file: Code, names: dict[str, str]) -> Iterator[tuple[str, At, int]]:
    lowering, arena = file.lowering, file.lowering.arena
    drafts: dict[str, DraftDeclaration] = {}
    for draft in lowering.binder.drafts:
        if draft.name in names and draft.home is lowering.outline.file and _is_exported(draft):
            drafts.setdefault(draft.name, draft)
    for name, draft in drafts.items():
        if name in ("default", WHOLE) and lowering.wholes:
            value = lowering.wholes[-1]
            declared = value.child_by_field_name("name")
            yield name, file.at(value), file.symbol(declared) if declared else file.handler(value)
        elif draft.key:
            yield name, file.at(draft.node), file.declared(draft)
        else:
            # An alias, which has no place of its own.
            found = re.search(rf"\b(?:export|as|exports)\b[^;\n]{{0,200}}\b{name}\b", file.text)
            line = file.text.count("\n", 0, found.start() if found else 0) + 1
            meaning = arena.member(arena.add(Op.THIS_MODULE), name, ANY_ROLE)
            yield name, At("", line, line), file.named(meaning)


def _is_exported(draft: DraftDeclaration) -> bool:
    around = draft.node.parent
    holders = (around, around and around.parent)
    return (
        draft.exported
        or "exported" in draft.settings
        or any(node and node.type == "export_statement" for node in (draft.node, *holders))
    )
