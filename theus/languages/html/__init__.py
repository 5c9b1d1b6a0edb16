"""HTML pages: their inline scripts, and the scripts that they load."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="html",
        suffixes=(".html", ".htm", ".xhtml"),
        syntax=lazy("html.syntax:SYNTAX"),
        modules=lazy("javascript.modules:JavaScriptModules"),
        is_template=True,
    ),
)
