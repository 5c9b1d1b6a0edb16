"""JavaScript, TypeScript and TSX: three grammars that share one system of modules."""

from theus.languages.spec import Language, lazy

_TEST_NAMES = ("*.test.*", "*.spec.*", "*.test-d.*", "*.cy.*", "*[-_]test.*", "*[-_]spec.*")


def _is_not_xml(text: str) -> bool:
    """Qt's translations and Tiled's tile sets are XML under the same suffixes."""
    return not text.startswith(("<?xml", "<!DOCTYPE"))


LANGUAGES = (
    Language(
        name="javascript",
        suffixes=(".js", ".jsx", ".mjs", ".cjs"),
        interpreters=("node", "nodejs", "zx"),
        test_names=(*_TEST_NAMES, "test.js"),
        constructor="constructor",
        syntax=lazy("javascript.syntax:JAVASCRIPT"),
        modules=lazy("javascript.modules:JavaScriptModules"),
        tests=lazy("javascript.tests:JavaScriptTests"),
        manifests={"package.json": lazy("javascript.manifests:read_package_json")},
    ),
    Language(
        name="typescript",
        suffixes=(".ts", ".mts", ".cts"),
        interpreters=("ts-node", "tsx", "deno", "bun"),
        claims=_is_not_xml,
        test_names=_TEST_NAMES,
        constructor="constructor",
        syntax=lazy("javascript.syntax:TYPESCRIPT"),
        modules=lazy("javascript.modules:JavaScriptModules"),
        tests=lazy("javascript.tests:JavaScriptTests"),
    ),
    Language(
        name="tsx",
        suffixes=(".tsx",),
        claims=_is_not_xml,
        test_names=_TEST_NAMES,
        constructor="constructor",
        syntax=lazy("javascript.syntax:TSX"),
        modules=lazy("javascript.modules:JavaScriptModules"),
        tests=lazy("javascript.tests:JavaScriptTests"),
    ),
)
