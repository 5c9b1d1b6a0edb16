"""Vue and Svelte components: a script, and a template that uses it."""

from theus.languages.spec import Language, lazy

_MODULES = lazy("javascript.modules:JavaScriptModules")

LANGUAGES = (
    Language("vue", (".vue",), syntax=lazy("component.syntax:VUE"), modules=_MODULES),
    Language("svelte", (".svelte",), syntax=lazy("component.syntax:SVELTE"), modules=_MODULES),
)
