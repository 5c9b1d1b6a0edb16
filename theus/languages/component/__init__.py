"""Vue and Svelte components: a script, and a template that uses it."""

from typing import TYPE_CHECKING

from theus.languages.spec import Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax


def _vue() -> "Syntax":
    from theus.languages.component.syntax import VUE

    return VUE


def _svelte() -> "Syntax":
    from theus.languages.component.syntax import SVELTE

    return SVELTE


def _modules() -> "ModuleRules":
    from theus.languages.javascript.modules import JavaScriptModules

    return JavaScriptModules()


LANGUAGES = (
    Language(name="vue", suffixes=(".vue",), syntax=_vue, modules=_modules),
    Language(name="svelte", suffixes=(".svelte",), syntax=_svelte, modules=_modules),
)
