"""reStructuredText, by section. Some projects keep it in `.txt` files."""

from theus.languages.restructuredtext.sections import is_restructuredtext, sections
from theus.languages.spec import Language

LANGUAGES = (
    Language(
        name="restructuredtext",
        suffixes=(".rst", ".rest", ".txt"),
        claims=is_restructuredtext,
        kind="doc",
        sections=sections,
        directive=r"\.\. (?:py:)?(?:auto)?(?:class|function|method|exception|module|data|envvar)"
        r":: +(?P<named>[\w.]+)",
    ),
)
