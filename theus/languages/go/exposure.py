"""A name in capitals is API, unless its package is a program or is internal."""

from theus.languages.exposure import Declared, ExposureRules


class GoExposure(ExposureRules):
    def is_exposed(self, declared: Declared) -> bool:
        node, lines = declared.node, declared.lines(declared.node.path or "")
        above = "".join(lines[max((node.start_line or 1) - 2, 0) : (node.start_line or 1) - 1])
        if node.label in ("init", "_") or above.startswith(("//export", "//go:linkname")):
            return True
        is_closed = "/internal/" in f"/{node.path}" or "package main" in lines
        # A method may satisfy an interface of any package.
        return node.label[:1].isupper() and (node.kind == "method" or not is_closed)
