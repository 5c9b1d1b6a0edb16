"""Respell the TypeScript that the grammar misreads, since one error can cost a whole file.

Invariant: every line keeps its place, and every name its column.
"""

import re

_USING = re.compile(r"^([ \t]*)((?:await )?using)(?= [\w$]+ *[:=])", re.MULTILINE)
_TYPE_STAR = re.compile(r"^export type \*", re.MULTILINE)
_GENERIC_HEAD = re.compile(r"(?:interface|class|type) [\w$]+<[^{;]{0,600}")
_VARIANCE = re.compile(r"(?:(?<=[<,\n])|(?<=\*/))[ \t]*(?:in out|in|out)(?= [A-Z])")
_GENERIC_LINE = re.compile(r"\n[ \t]+<(?=[A-Z][^\n]{0,500}>\(|\r?\n)")
_TYPE_END = re.compile(r"(?:[\w\])}]|(?<!=)>)$")
_LOOK_BACK = 2000


def within_the_grammar(text: str) -> str:
    if "using " in text:
        text = _USING.sub(lambda found: found[1] + "const".rjust(len(found[2])), text)
    if "export type *" in text:
        text = _TYPE_STAR.sub("export      *", text)
    return _GENERIC_LINE.sub(_separated, _GENERIC_HEAD.sub(_without_variance, text))


def _without_variance(head: re.Match[str]) -> str:
    return _VARIANCE.sub(lambda found: " " * len(found[0]), head[0])


def _separated(found: re.Match[str]) -> str:
    """A generic call signature is read as part of the type above it, unless a `;` parts them."""
    above = found.string[max(found.start() - _LOOK_BACK, 0) : found.start()]
    for line in map(str.strip, reversed(above.split("\n"))):
        if line and not line.startswith(("//", "/*", "*")):
            return found[0][:-2] + ";<" if _TYPE_END.search(line[-2:]) else found[0]
    return found[0]
