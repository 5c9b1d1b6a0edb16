"""JavaScript, TypeScript and TSX: three grammars that share one system of modules."""

from typing import TYPE_CHECKING

from theus.languages.javascript.manifests import read_package_json
from theus.languages.spec import Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax
    from theus.languages.testing import TestRules

_TEST_NAMES = ("*.test.*", "*.spec.*", "*.test-d.*", "*.cy.*", "*[-_]test.*", "*[-_]spec.*")


def _javascript() -> "Syntax":
    from theus.languages.javascript.syntax import JAVASCRIPT

    return JAVASCRIPT


def _typescript() -> "Syntax":
    from theus.languages.javascript.syntax import TYPESCRIPT

    return TYPESCRIPT


def _tsx() -> "Syntax":
    from theus.languages.javascript.syntax import TSX

    return TSX


def _tests() -> "TestRules":
    from theus.languages.javascript.tests import JavaScriptTests

    return JavaScriptTests()


def _modules() -> "ModuleRules":
    from theus.languages.javascript.modules import JavaScriptModules

    return JavaScriptModules()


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
        syntax=_javascript,
        modules=_modules,
        tests=_tests,
        manifests={"package.json": read_package_json},
    ),
    Language(
        name="typescript",
        suffixes=(".ts", ".mts", ".cts"),
        interpreters=("ts-node", "tsx", "deno", "bun"),
        claims=_is_not_xml,
        test_names=_TEST_NAMES,
        constructor="constructor",
        syntax=_typescript,
        modules=_modules,
        tests=_tests,
    ),
    Language(
        name="tsx",
        suffixes=(".tsx",),
        claims=_is_not_xml,
        test_names=_TEST_NAMES,
        constructor="constructor",
        syntax=_tsx,
        modules=_modules,
        tests=_tests,
    ),
)
