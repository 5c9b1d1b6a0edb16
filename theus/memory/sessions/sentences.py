"""Cut a turn into sentences, and tell what was said from what was pasted.

Invariant: time is linear in the text. Secrets are masked first, since a cut could split one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from theus.memory.sessions.messages import encodable
from theus.memory.sessions.spoken_secrets import masked

_CONTROL = re.compile(
    r"\x1b\[[0-9;]{0,20}[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff\u202a-\u202e]"
)
_FENCE = re.compile(r'`{3,}+(?!.*`)|~{3,}|"""(?!.*""")')
_BULLET = re.compile(r"(?:[-*+•]|\d{1,2}[.)]) +(?:\[[ x]\] +)?")
_PASTED = re.compile(
    r"""[>$#{}\[\]<|@%]|//|/\*|--|\+\+\+|\d{4}-\d\d-\d\d[ T]\d|\d\d:\d\d|E\ {2}
    |(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAILED|TRACE|TODO|FIXME)\b|Traceback\ |File\ "|npm\ ERR
    |(?i:[\w.]{0,60}(?:error|exception|warning)|fatal|hint|panic|usage|remote)(?:\[\w+\])?:
    |[\w./\\-]{1,200}+:\d+[:\s]|at\ [\w.$<>]++\ ?\(|[\w.\[\]]{1,80}+\ ?[+:]?=\ ?\S
    |(?:def|class|func|function|fn)\ \w++[(:]|(?:const|let|var)\ \w++\ =""",
    re.X,
)
# A stop inside backticks or quotation marks ends no sentence.
_SPAN_OR_STOP = re.compile(
    r"""`[^`]{1,200}+`|"[^"]{1,400}+"|“[^“”]{1,400}+”|\b(?i:e\.g|i\.e|vs|cf|incl|approx)\.
    |(?P<stop>[.!?]++[)*]{0,2}(?=\ |$)|[。！？।؟]++)|[.!?]++""",
    re.X,
)
_OPEN_END = re.compile(r"(?:,|\b(?:the|an?|of|to|in|for|and|or|with|is|are|not|unless|except))$")
_WRAPPED_WIDTH = 60


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    pasted: bool = False
    listed: bool = False
    paragraph: int = 0


def sentences_of(text: str) -> list[Sentence]:
    """The sentences of a turn, masked, each on one line."""
    found = []
    for line in _lines(masked(encodable(_CONTROL.sub("", text)))):
        parts = [line.text] if line.pasted else _split(line.text)
        found += [
            Sentence(part, line.pasted, line.listed, line.paragraph) for part in parts if part
        ]
    return found


def _split(line: str) -> Iterator[str]:
    start = 0
    for found in _SPAN_OR_STOP.finditer(line):
        if found["stop"]:
            yield line[start : found.end()].strip()
            start = found.end()
    yield line[start:].strip()


def _lines(text: str) -> Iterator[Sentence]:
    """The lines of `text`, with those that an editor wrapped joined again."""
    held: list[str] = []
    listed = False
    fence = ""
    paragraph = 0
    for raw in [*text.splitlines(), ""]:
        line = " ".join(raw.split())
        mark = _FENCE.match(line)
        bullet = None if fence else _BULLET.match(line)
        line = line[bullet.end() :] if bullet else line
        indented = raw.startswith(("    ", "\t")) and not bullet
        pasted = bool(fence or mark or indented or _PASTED.match(line)) or line.endswith(
            ("{", ");")
        )
        if held and (pasted or bullet or not _continues(held[-1], line)):
            yield Sentence(" ".join(held), False, listed, paragraph)
            held = []
        if mark and (not fence or line.startswith(fence)):
            fence = "" if fence else mark[0]
        elif not line:
            paragraph += 1
        elif pasted:
            yield Sentence(line, True, False, paragraph)
            if not fence and line.endswith(("```", '"""')) and line.count(line[-3:]) == 1:
                fence = line[-3:]
        else:
            listed = listed if held else bool(bullet)
            opens = line.endswith("```") and line.count("```") == 1
            held.append(line.removesuffix("```").rstrip() if opens else line)
            fence = "```" if opens else ""


def _continues(before: str, line: str) -> bool:
    if not line or before.endswith((".", "!", "?", ":")):
        return False
    wrapped = len(before) >= _WRAPPED_WIDTH and line[0].islower()
    return wrapped or _OPEN_END.search(before[-12:]) is not None
