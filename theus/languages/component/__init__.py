"""Vue and Svelte components: a script, and a template that uses it."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="vue",
        suffixes=(".vue",),
        syntax=lazy("component.syntax:VUE"),
        modules=lazy("javascript.modules:JavaScriptModules"),
    ),
    Language(
        name="svelte",
        suffixes=(".svelte",),
        syntax=lazy("component.syntax:SVELTE"),
        modules=lazy("javascript.modules:JavaScriptModules"),
    ),
)
