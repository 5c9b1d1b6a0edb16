"""Read a page as one script, with every line where it was. A script that it loads is pasted in."""

import re
from dataclasses import replace

from theus.languages.embedded import BLOCK, Piece, blanked, on_their_lines
from theus.languages.javascript.syntax import JAVASCRIPT

_ATTRIBUTE = re.compile(
    r"""(?<![\w-])(src|type|on[a-z]{3,20})\s*=\s*(?:"([^"]*)"|'([^']*)')""", re.I
)
_SCRIPT_TYPE = re.compile(r"(text|application)/(java|ecma)script|module|", re.I)
_LOCAL_PATH = re.compile(r"(?!//)[\w./@-]+")
# What a server fills in. A statement or a comment of the template vanishes, and a value is a name.
_TEMPLATE_STATEMENT = re.compile(r"\{%[^%]{0,500}%\}|\{#[^#]{0,500}#\}|<%(?!=)[^%]{0,500}%>")
_TEMPLATE_VALUE = re.compile(r"\{\{[^{}\n]{0,500}\}\}|<%=[^%\n]{0,500}%>")


def _as_script(path: str, text: str) -> str:
    pieces: list[Piece] = []
    for block in BLOCK.finditer(text):
        options = {key.lower(): a or b for key, a, b in _ATTRIBUTE.findall(block["options"] or "")}
        if (block["tag"] or "").lower() != "script" or not _SCRIPT_TYPE.fullmatch(
            options.get("type", "")
        ):
            continue
        source = options.get("src", "").partition("?")[0]
        if _LOCAL_PATH.fullmatch(source):
            written = source if source.startswith(("/", ".")) else f"./{source}"
            pieces.append((block.start(), f';importScripts("{written}");'))
        pieces.append((block.start("code"), _without_template(block["code"])))
    for found in _ATTRIBUTE.finditer(BLOCK.sub(blanked, text)):
        if found[1].lower().startswith("on"):
            code = _without_template(found[2] or found[3] or "")
            pieces.append((found.end(1), f";(function () {{{code}}});"))
    return on_their_lines(text, pieces)


def _without_template(code: str) -> str:
    return _TEMPLATE_VALUE.sub("_", _TEMPLATE_STATEMENT.sub(blanked, code))


SYNTAX = replace(JAVASCRIPT, unwrap=_as_script, members=replace(JAVASCRIPT.members, flows=""))
