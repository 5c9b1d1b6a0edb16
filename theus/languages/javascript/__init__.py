"""JavaScript, TypeScript and TSX: three grammars that share one system of modules."""

from functools import partial

from theus.languages.spec import Language, lazy

_TEST_NAMES = ("*.test.*", "*.spec.*", "*.test-d.*", "*.cy.*", "*[-_]test.*", "*[-_]spec.*")


def _is_not_xml(text: str) -> bool:
    """Qt's translations and Tiled's tile sets are XML under the same suffixes."""
    return not text.startswith(("<?xml", "<!DOCTYPE"))


_dialect = partial(
    Language,
    test_names=_TEST_NAMES,
    constructor="constructor",
    modules=lazy("javascript.modules:JavaScriptModules"),
    exposure=lazy("javascript.exposure:JavaScriptExposure"),
    tests=lazy("javascript.tests:JavaScriptTests"),
)

LANGUAGES = (
    _dialect(
        name="javascript",
        suffixes=(".js", ".jsx", ".mjs", ".cjs", ".gs"),
        interpreters=("node", "nodejs", "zx"),
        test_names=(*_TEST_NAMES, "test.js"),
        syntax=lazy("javascript.syntax:JAVASCRIPT"),
        manifests={"package.json": lazy("javascript.manifests:read_package_json")},
    ),
    _dialect(
        name="typescript",
        suffixes=(".ts", ".mts", ".cts"),
        interpreters=("ts-node", "tsx", "deno", "bun"),
        claims=_is_not_xml,
        syntax=lazy("javascript.syntax:TYPESCRIPT"),
    ),
    _dialect(
        name="tsx", suffixes=(".tsx",), claims=_is_not_xml, syntax=lazy("javascript.syntax:TSX")
    ),
)
