"""Razor views and components: C# inside markup."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="razor",
        suffixes=(".cshtml", ".razor"),
        syntax=lazy("razor.syntax:SYNTAX"),
        modules=lazy("csharp.modules:CSharpModules"),
        is_template=True,
    ),
)
