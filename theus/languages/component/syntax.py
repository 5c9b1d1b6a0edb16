"""Read a component as one TypeScript module, with every line where it was.

Scripts stay as they are. Of the template, each component's tag becomes a call and each
expression a statement. The component itself is the default export, named after its file.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from theus.languages.embedded import BLOCK, Piece, blanked, on_their_lines
from theus.languages.javascript.syntax import TYPESCRIPT

_TAG = re.compile(r"<([A-Z][\w.]*+|[a-z]\w*+(?:-\w++)++)(?=[\s/>])")
_DEFAULT_EXPORT = re.compile(r"^([ \t]*)export default (?!class\b|function\b)", re.MULTILINE)
_VUE_CODE = re.compile(
    r"""\{\{(?P<shown>(?:[^}{]|\{(?!\{)|\}(?!\}))*+)\}\}"""
    r"""|\s(?P<key>(?:[:@]|v-)[\w:.\[\]-]{1,80}+)=(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)')"""
)
_VUE_LOOP = re.compile(r"\s(?:in|of)\s")
_SVELTE_BRACES = re.compile(r"""[{}]|"[^"\n{}]*+"|'[^'\n{}]*+'""")
_SVELTE_KEYWORD = re.compile(r"\s*(?:#if|:else if|#each|#await|#key|@html|@render|@attach|\.\.\.)")
_SVELTE_BINDING = re.compile(r"\s(?:as|then|catch)\s")


def _vue_expressions(template: str) -> Iterator[Piece]:
    for found in _VUE_CODE.finditer(template):
        group, key = found.lastgroup or "", found["key"] or ""
        start, code = found.start(group), found[group]
        if key == "v-for" and (loop := _VUE_LOOP.search(code)):
            start, code = start + loop.end(), code[loop.end() :]
        if key.startswith(("@", "v-on:")):
            yield start, f"{{{code}}}"
        elif code.strip() and not key.startswith("v-slot"):
            yield start, f"({code})"


def _svelte_expressions(template: str) -> Iterator[Piece]:
    depth = start = 0
    for found in _SVELTE_BRACES.finditer(template):
        if found[0] == "{":
            depth, start = depth + 1, start if depth else found.end()
        elif found[0] == "}" and depth and not (depth := depth - 1):
            code = template[start : found.start()]
            if keyword := _SVELTE_KEYWORD.match(code):
                start, code = start + keyword.end(), code[keyword.end() :]
                if keyword[0].endswith(("each", "await")):
                    code = _SVELTE_BINDING.split(code)[0]
            if code.strip() and not code.lstrip().startswith(("#", ":", "/", "@")):
                yield start, f"({code})"


def _as_module(expressions: Callable[[str], Iterator[Piece]], path: str, text: str) -> str:
    scripts = [
        (block.start("code"), block["code"])
        for block in BLOCK.finditer(text)
        if (block["tag"] or "").lower() == "script" and "json" not in block["options"]
    ]
    template = BLOCK.sub(blanked, text)
    used = [(tag.start(), f"{_capitalised(tag[1])}()") for tag in _TAG.finditer(template)]
    used += expressions(template)
    name = _capitalised(path.rpartition("/")[2].partition(".")[0]) or "Component"
    name = f"_{name}" if name[0].isdigit() or re.search(rf"\bimport {name}\b", text) else name
    declared = f"export default class {name} {{}};"
    if any("export default" in code for _, code in scripts):
        renamed = rf"\1export default {name}; const {name} = "
        scripts, declared = [(at, _DEFAULT_EXPORT.sub(renamed, code)) for at, code in scripts], ""
    return on_their_lines(text, [(0, declared), *scripts, *[(at, f";{c};") for at, c in used]])


def _capitalised(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[^\w.]+", name))


VUE = replace(TYPESCRIPT, unwrap=partial(_as_module, _vue_expressions))
SVELTE = replace(TYPESCRIPT, unwrap=partial(_as_module, _svelte_expressions))
