"""Markdown, by section."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="markdown",
        suffixes=(".md", ".markdown", ".mdx", ".mdc", ".mdown", ".mkd", ".qmd", ".rmd"),
        kind="doc",
        sections=lazy("markdown.sections:sections"),
    ),
)
