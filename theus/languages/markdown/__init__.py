"""Markdown, by section."""

from theus.languages.markdown.sections import sections
from theus.languages.spec import Language

LANGUAGES = (
    Language(
        name="markdown",
        suffixes=(".md", ".markdown", ".mdx", ".mdc", ".mdown", ".mkd", ".qmd", ".rmd"),
        kind="doc",
        sections=sections,
    ),
)
