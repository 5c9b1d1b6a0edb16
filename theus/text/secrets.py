"""Take secrets out of a file's text before anything stores or prints it.

Invariant: only values change. Lines, names and quotes stay, so the text still parses and line
numbers hold. Every pattern starts at a literal and is bounded or possessive, so time is linear.
"""

import re
from collections.abc import Iterator

from theus.text.lines import line_finder
from theus.text.secret_names import HINTS
from theus.text.secret_settings import Span, hinted_names, setting_spans
from theus.text.secret_shapes import GATES, shape_spans
from theus.text.trigrams import TrigramFilter, fold

MASK = "REDACTED"

_ENV_FILE = re.compile(
    r"\.env(?:rc)?(?:[._-].*)?|\.flaskenv|\.dev\.vars"
    r"|.*\.env(?:\.(?:local|example|sample|template|dist|dev\w*|prod\w*|staging|test|bak))?"
)
_NOT_ENV = (
    *(".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx", ".py", ".rb", ".go", ".rs", ".php"),
    *(".md", ".rst", ".html", ".json", ".yaml", ".yml", ".toml"),
)
_ENV_LINE = re.compile(
    r"""^[ \t]*+(?:
        (?:export[ \t]++)?(?P<name>[^\W\d][\w.-]*+)[ \t]*+(?:=|:(?=[ \t]))[ \t]*+
            (?P<value>(?:"(?:\\.|[^"\\])*+"|'[^']*+'|`[^`]*+`)?[^\n]*+)
        | \#(?:[^\n=]*+=(?P<old>[^\n]*+)|[^\n]*+)
        | (?P<stray>[^\n]++)
    )""",
    re.MULTILINE | re.VERBOSE | re.DOTALL,
)
_LINE_CONTENT = re.compile(r"\S[^\n]*")
_FILTER = TrigramFilter([*GATES, *HINTS])


def mask_secrets(text: str, path: str = "") -> str:
    """`text` with each secret replaced by `MASK`. `path` tells config from code."""
    folded = fold(text)
    likely = _FILTER.passed(folded)
    spans = list(shape_spans(text, likely))
    if is_env_file(path):
        spans += _env_spans(text)
    else:
        spans += setting_spans(text, path, hinted_names(text, folded, likely))
    pieces = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], _LINE_CONTENT.sub(MASK, text[start:end])]
        elif end > done:
            pieces.append("\n" * text.count("\n", done, end))
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def is_env_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return _ENV_FILE.fullmatch(name) is not None and not name.endswith(_NOT_ENV)


def env_names(text: str) -> list[tuple[str, int]]:
    """The variables that an env file sets, with their lines. Masking does not change them."""
    line_at, lines = line_finder(text), _ENV_LINE.finditer(text)
    return [(found["name"], line_at(found.start())) for found in lines if found["name"]]


def _env_spans(text: str) -> Iterator[Span]:
    for found in _ENV_LINE.finditer(text):
        if found.lastgroup:
            yield found.span(found.lastgroup)
