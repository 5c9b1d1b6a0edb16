"""Find secrets that show by their shape: private keys, issuers' tokens and passwords in URLs.

Invariant: a span holds the secret alone, never the quotes or the code around it.
"""

import re
from collections.abc import Iterator

from theus.text.secret_settings import Span, is_placeholder

# By a literal that each holds, so that few texts need the expression, or its compiling.
_TOKENS = {
    **{f"gh{kind}_": rf"gh{kind}_[A-Za-z0-9]{{20,}}+" for kind in "pousr"},
    "github_pat_": r"github_pat_\w{20,}+",
    "glpat-": r"glpat-[\w-]{20,}+",
    "xox": r"xox[abeprs]-[\w-]{10,}+",
    "k_live_": r"[sr]k_live_\w{10,}+",
    "k_test_": r"[sr]k_test_[A-Za-z0-9]{20,}+",
    "whsec_": r"whsec_\w{20,}+",
    "sk-": r"sk-(?=[\w-]{0,60}[A-Z0-9]{2})[\w-]{24,}+",
    "AKIA": r"AKIA[A-Z0-9]{16}\b",
    "ASIA": r"ASIA[A-Z0-9]{16}\b",
    "AIza": r"AIza[\w-]{30,}+",
    "npm_": r"npm_[A-Za-z0-9]{30,}+",
    "pypi-Ag": r"pypi-Ag[\w-]{30,}+",
    "hf_": r"hf_[A-Za-z0-9]{30,}+",
    "SG.": r"SG\.[\w-]{20,30}\.[\w-]{20,}+",
    "AGE-SECRET": r"AGE-SECRET-KEY-\w{20,}+",
    "eyJ": r"eyJ(?<![\w-]eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
    "hooks.slack": r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,}+)",
    "sentry": r"(?<=://)(?P<secret>[0-9a-f]{32})(?=@[\w.-]{0,80}sentry)",
    "discord": r"discord(?:app)?\.com/api/webhooks/\d+/(?P<secret>[\w-]{20,}+)",
    "GOCSPX-": r"GOCSPX-[\w-]{20,}+",
    "shpat_": r"shpat_[0-9a-f]{32}",
    "dop_v1_": r"dop_v1_[0-9a-f]{40,}+",
    "Bearer ": r"Bearer (?=[\w.~+/-]{0,60}\d)(?P<secret>[\w.~+/=-]{12,}+)",
}
_URL_PASSWORD = re.compile(r"://[^\s:/?'\"`]{0,100}+:(?P<secret>[^\s/'\"`]{1,200})@(?=[\w\[${])")
_KEY_HEADER = re.compile(r"PRIVATE KEY(?: BLOCK)?(?:-----| ----)|Private-Lines: \d+")
# What parts a key's lines: space, comment marks, escapes, or the end and start of joined strings.
_GAP = r"""(?:[\s#*>]|//[ ]|\\{1,2}[nr\n]|["'][\s+,.\\]*+[bru]?["'])*+"""
_KEY_FIELD = r"(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\\"']{0,200}+"
_KEY_LINE = re.compile(
    rf"(?:{_GAP}{_KEY_FIELD}){{0,8}}+{_GAP}(?P<secret>(?:[\w+/=]|\\/|-(?!-))++)(?P<last>(?={_GAP}[-=]))?",
    re.ASCII,
)
_FULL_KEY_LINE = 16

GATES = (*_TOKENS, "://", "PRIVATE KEY")


def shape_spans(text: str, likely: list[str]) -> Iterator[Span]:
    """`likely` has at least those of `GATES` that are in the text."""
    for gate in likely:
        if gate in _TOKENS and gate in text:
            for found in re.finditer(_TOKENS[gate], text, re.ASCII):
                if not text[found.start() - 1 : found.start()].isalnum():
                    yield found.span(found.lastgroup or 0)
    if "://" in likely and "@" in text:
        for found in _URL_PASSWORD.finditer(text):
            if not is_placeholder(found["secret"]):
                yield found.span("secret")
    if ("PRIVATE KEY" in likely and "PRIVATE KEY" in text) or text.startswith("PuTTY"):
        yield from _key_spans(text)


def _key_spans(text: str) -> Iterator[Span]:
    position = 0
    while header := _KEY_HEADER.search(text, position):
        position = header.end()
        if "END " in text[max(0, header.start() - 16) : header.start()]:
            continue
        while line := _KEY_LINE.match(text, position):
            position = line.end()
            if len(line["secret"]) < _FULL_KEY_LINE and line["last"] is None:
                break
            yield line.span("secret")
