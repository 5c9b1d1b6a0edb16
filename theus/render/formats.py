"""The output formats, by the names that `--format` takes."""

from theus.render.base import Format
from theus.render.markdown import Markdown
from theus.render.text import Text
from theus.render.xml import Xml

TEXT = Text()
FORMATS: dict[str, Format] = {"text": TEXT, "markdown": Markdown(), "xml": Xml()}
