"""Make a text parse without running the preprocessor.

Invariant: every line keeps its number. All branches of a conditional stay, unless they cannot
be read one after another; then the first stands for them all.
"""

import re

from theus.languages.c.decorations import Edit, decorations

_NOT_CODE = re.compile(
    r"//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)"
    r'|R"([^\s()\\"]{0,16})\(.*?(?:\)\1"|\Z)'
    r'|"(?:\\.|[^"\\\n])*"?'
    r"|'(?<![0-9A-Fa-f]')(?:\\.|[^'\\\n]){1,10}'",
    re.DOTALL,
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\[ \t]*\n|[^\n])*)", re.MULTILINE)
_GUARD = re.compile(r"#[ \t]*if(?:ndef|\s+!\s*defined)[ \t(]+(\w+)[^\n]*\s*#[ \t]*define[ \t]+\1\b")
_HEAD_MACRO = re.compile(
    r"^[ \t]*#[ \t]*define[ \t]+(\w+)\(([\w, ]+)\)[ \t]+"
    r"(\w+[ *][\w *#]{1,200}\([\w *,\[\]]*\))[ \t]*$",
    re.MULTILINE,
)
_HEAD_USE = re.compile(r"^(\w+)\(([\w, ]+)\)(?=\s*\{)", re.MULTILINE)
_PASTE = re.compile(r" *## *")
# What a comment's characters are masked with, so that a directive goes on through it.
_COMMENT = "\x02"
_KEPT = ("define", "include", "include_next", "import")


class _Branch:
    def __init__(self, start: int, is_dead: bool) -> None:
        self.start, self.end, self.is_dead = start, start, is_dead


def prepare(text: str, result_type: str = "") -> str:
    """`result_type` is put before a macro that has a body, for a grammar that wants one."""
    text = _with_heads_expanded(text)
    masked = _NOT_CODE.sub(_mask, text.replace(_COMMENT, " "))
    directives = list(_DIRECTIVE.finditer(masked))
    code = list(_DIRECTIVE.sub(lambda found: _blank(found[0]), masked).replace(_COMMENT, " "))
    result = list(text)

    def erase(start: int, end: int) -> None:
        code[start:end] = result[start:end] = _blank(text[start:end])

    conditionals: list[list[_Branch]] = []
    for index, found in enumerate(directives):
        word, start, end = found[1], found.start(), found.end()
        if word not in _KEPT or (index == 1 and _is_guard(masked, directives[0], found)):
            erase(start, end)
        elif word == "define":
            # Most are one line of code, which is left as it is.
            if found[0] != (written := text[start:end]) or written[-1] in " \t\n\\\f\v":
                result[start:end] = _definition(written, found[0])
        elif word != "include":
            result[found.start(1) : found.end(1)] = ["include", *[""] * (len(word) - 1)]
        if word.startswith("if"):
            conditionals.append([])
        elif conditionals and word.startswith(("el", "endif")):
            conditionals[-1][-1].end = start
        else:
            continue
        if word != "endif":
            is_dead = found[2].replace(_COMMENT, "").strip() == "0"
            conditionals[-1].append(_Branch(end, is_dead))
            continue
        for branch in _dropped(conditionals.pop(), code):
            if branch.is_dead:
                erase(branch.start, branch.end)
                continue
            # Its directives stay.
            for at in range(branch.start, branch.end):
                if not code[at].isspace() and text[at] != "\n":
                    code[at] = result[at] = " "
    for edit in decorations("".join(code), text, result_type):
        _apply(edit, result)
    return "".join(result)


def _with_heads_expanded(text: str) -> str:
    """A macro of this file that spells a function's head is written out where it has a body."""
    if not _HEAD_USE.search(text):
        return text
    heads = {found[1]: (found[2].split(","), found[3]) for found in _HEAD_MACRO.finditer(text)}

    def expanded(use: re.Match[str]) -> str:
        names, head = heads.get(use[1], ([], ""))
        if len(names) != len(given := use[2].split(",")):
            return use[0]
        values = dict(zip(map(str.strip, names), map(str.strip, given), strict=True))
        return _PASTE.sub("", re.sub(r"\w+", lambda word: values.get(word[0], word[0]), head))

    return _HEAD_USE.sub(expanded, text)


def _mask(found: re.Match[str]) -> str:
    text = found[0]
    if text.startswith("/*"):
        return _COMMENT * len(text)
    return _blank(text) if text.startswith("//") else _filled(text, '"').replace('"\n', "\\\n")


def _blank(text: str) -> str:
    return _filled(text, " ")


def _filled(text: str, filler: str) -> str:
    if "\n" not in text:
        return filler * len(text)
    return "\n".join([filler * len(line) for line in text.split("\n")])


def _is_guard(masked: str, first: re.Match[str], second: re.Match[str]) -> bool:
    guard = _GUARD.search(masked, first.start(), second.end())
    rest = masked[guard.end() : second.end()].replace(_COMMENT, "").strip() if guard else "?"
    return not rest or (rest == "1" and guard is not None and "_H" in guard[1])


def _definition(written: str, masked: str) -> list[str]:
    """Without its comments, at which the grammar ends a macro."""
    kept = [
        " " if mask in (" ", _COMMENT) and char != "\n" else char
        for char, mask in zip(written, masked, strict=True)
    ]
    for at, char in enumerate(kept):
        if char == "\n" and masked[at] == _COMMENT:
            kept[at] = "\\\n"
        elif char == "/" and masked[at] == '"' and written[at + 1 : at + 2] in ("/", "*"):
            kept[at] = "/ "
    # The grammar takes the next line for the value of a macro that ends in spaces.
    for at in range(len(kept) - 1, 0, -1):
        if kept[at].strip() not in ("", "\\"):
            break
        kept[at] = "\n" if "\n" in kept[at] else ""
    return kept


def _dropped(branches: list[_Branch], code: list[str]) -> list[_Branch]:
    live = [branch for branch in branches if not branch.is_dead]
    dead = [branch for branch in branches if branch.is_dead]
    if len(live) < 2:
        return dead
    texts = ["".join(code[branch.start : branch.end]).strip() for branch in live]
    if all(map(_stands_alone, texts)):
        return dead
    written = [branch for branch, text in zip(live, texts, strict=True) if text]
    return dead + written[1:]


def _stands_alone(code: str) -> bool:
    if code.count("{") != code.count("}") or code.count("(") != code.count(")"):
        return False
    last_line = code.rpartition("\n")[2].partition("(")[0]
    is_finished = not code or code[-1] in ";},:" or (last_line.isupper() and "}" in code)
    return is_finished and not code.startswith(("else", "=", ":", "{"))


def _apply(edit: Edit, result: list[str]) -> None:
    start, end, replacement = edit
    if not replacement and result[start - 1] == " " and result[end : end + 1] == [" "]:
        end += 1
    result[start:end] = ["\n" if char == "\n" else "" for char in result[start:end]]
    result[start] = replacement + result[start]
