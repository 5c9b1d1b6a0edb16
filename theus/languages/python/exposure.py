"""A package's API is what its `__init__.py` has or takes in."""

import re

from theus.languages.exposure import Declared, ExposureRules

# What tools look up by name in a file that they are pointed at.
_HOOK = re.compile(
    r"(?:upgrade|downgrade|setup|main|(?:create|make)_app|application|(?:\w+_)?handler|load_tests"
    r"|(?:pytest|on|pre|post|worker|do|visit)_\w+)"
)


class PythonExposure(ExposureRules):
    inert_marks = re.compile(
        r"@(?:\w+\.)?(?:(?:static|class)method|(?:cached_)?property|(?:lru_)?cache|dataclass|final"
        r"|(?:async)?contextmanager|total_ordering)\b"
    )
    inert_bases = re.compile(
        r"object|\w*(?:Error|Exception|Warning|Enum)|NamedTuple|TypedDict|Generic|ABC|Struct|BaseModel"
    )

    def is_exposed(self, declared: Declared) -> bool:
        node, top = declared.node, declared.top
        path = node.path or ""
        if node.label.startswith("_") and not (node.label.endswith("_") and declared.owners):
            return node.label.endswith("__")
        # A class in a class is as a rule its settings.
        if _HOOK.fullmatch(node.label) or (declared.owners and node.kind == "class"):
            return True
        if path.endswith(("__init__.py", ".pyi")) or node.label.startswith("_"):
            return True
        named = re.compile(rf"\b{re.escape(top.label)}\b")
        own = "\n".join(declared.lines(path))
        return any(map(named.search, re.findall(r"__all__[^\]]*", own))) or any(
            any("*" in line for line in lines)
            or (
                importer.endswith("__init__.py")
                and any(map(named.search, declared.lines(importer)))
            )
            for importer, lines in declared.importers(path)
        )

    def is_deferred(self, lines: list[str], number: int) -> bool:
        above = (line for line in reversed(lines[:number]) if line[:1].strip("# "))
        return "TYPE_CHECKING" in next(above, "")
