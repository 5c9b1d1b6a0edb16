"""A package's API is what its entry files export, and a framework's what its own files do."""

import re

from theus.languages.exposure import Declared, ExposureRules

# Files that are loaded by their name or their place.
_ENTRY = re.compile(
    r"(?:^|/)(?:(?:index|main|mod|server|worker|handler|middleware|proxy|instrumentation|page|layout"
    r"|route|template|loading|error|not-found|hooks(?:\.\w+)?|gatsby-\w+|[+_]\w[\w.]*"
    r"|[^/]*\.(?:config|stories|d))\.\w+$|(?:pages|routes|migrations|seeds|functions)/)|\.(?:vue|svelte)$"
)
_TYPES_ONLY = re.compile(r"\s*(?:im|ex)port type\b|.*\bimport\(")
_MAX_HOPS = 8


class JavaScriptExposure(ExposureRules):
    inert_bases = re.compile(r"\w*Error")

    def is_exposed(self, declared: Declared) -> bool:
        node, top, path = declared.node, declared.top, declared.node.path or ""
        if node.label.startswith("#") or node.signature.startswith("private "):
            return False
        # A member of a record is called by whoever is handed the record.
        is_in_class = bool(declared.owners) and declared.owners[0].kind == "class"
        if not is_in_class and (node.kind == "method" or _head(declared) == ":"):
            return True
        if declared.owners and not is_in_class:
            return declared.owners[0].kind != "function"
        if node.label in ("toJSON", "default") or "." in node.id.rpartition("::")[2] * (
            not declared.owners
        ):
            return True
        text, name = "\n".join(declared.lines(path)), re.escape(top.label)
        is_default = top.signature.startswith("export default")
        if is_default or re.search(rf"\bexports(?:\.{name})? = |export default {name}\b", text):
            return True
        is_exported = top.signature.startswith("export") or bool(declared.owners)
        return is_exported and _is_passed_on(declared, path, top.label, _MAX_HOPS)

    def is_deferred(self, lines: list[str], number: int) -> bool:
        start = (line for line in reversed(lines[:number]) if re.search(r"port\b|require", line))
        return bool(_TYPES_ONLY.match(next(start, "")))


def _head(declared: Declared) -> str:
    node = declared.node
    line = declared.lines(node.path or "")[(node.start_line or 1) - 1]
    return line.partition(node.label)[2].lstrip("'\"")[:1]


def _is_passed_on(declared: Declared, path: str, name: str, hops: int) -> bool:
    if _ENTRY.search(path) or f'"./{path}"' in "".join(declared.lines("package.json")):
        return True
    return hops > 0 and any(
        "* as" in line
        or (
            "export" in line
            and ("*" in line or name in line)
            and _is_passed_on(declared, importer, name, hops - 1)
        )
        for importer, lines in declared.importers(path)
        for line in lines
    )
