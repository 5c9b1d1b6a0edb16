"""Find the macros that stand where the grammar allows no name: exports, attributes and the like.

Their definitions are not at hand, so they are known by their capitals and their place. A
declaration needs one type and one name, and a macro that can be neither is a decoration.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

# A range of the text, and what takes its place.
Edit = tuple[int, int, str]

_MAX_HEAD, _MAX_NESTING = 4000, 12
_PUNCTUATION = re.compile(r"[(){};]")
_PARENTHESES, _ANGLES = re.compile(r"\([^()]*\)"), re.compile(r"<[^<>]*>")
_ATTRIBUTE = re.compile(r"\[\[[^\[\]]*\]\]")
_OPERATOR = re.compile(r"\boperator\b\s*(?:\(\s*\)|[^\w\s(]+|[^(]*)")
_LABEL = re.compile(
    r"\b(?:(?:public|protected|private)\s*(slots|Q_SLOTS)?|(signals|Q_SIGNALS|^[A-Z_]*(?:PRIVATE|PROTECTED|PUBLIC)\w*))\s*:(?!:)"
)
_DECLARATOR_END = re.compile(r"[=,\[]|(?<!:):(?!:)|->|\brequires\b")
_WORD = re.compile(r"((?:[\w~]|::)+(?:\s*\x03+(?:::[\w~]+)*)*)(\s*\x01+)?")
_TEMPLATE = re.compile(r"template\b")
_MACRO = re.compile(r"_*[A-Z][A-Z0-9_]+|__[a-z]\w+|_[A-Z][a-z]+_\w*")
# The start of a macro, or the end of a label.
_MAY_NEED_EDITS = re.compile(r"[A-Z:]|__")
_SURELY_DECORATION = re.compile(
    r"__|\w*(?:API|EXPORT|IMPORT|EXTERN|INLINE|CONSTEXPR|CONSTEVAL|EXPLICIT|DEPRECATED|NODISCARD"
    r"|NORETURN|UNUSED|CDECL|STDCALL|VISIBILITY|NAMESPACE|PACKED|STATIC)\d*(?:_|$)|(?:CALLBACK|Q_OBJECT)$"
)
_NAMESPACE = re.compile(
    r"\b[A-Z0-9_]{0,40}(?:NAMESPACE_(BEGIN|END)|(BEGIN|END)_NAMESPACE)\(([\w:]+)\)"
)
_CONVENTION = re.compile(r"\(\s*([A-Z_]\w+)\s*\*\s*(\w*)\s*\)\s*\(")
_TAG_ARGUMENT = re.compile(r",\s*(struct|union)\s+\w+\s*[,)]")
_CAPITAL_CLASS = re.compile(
    r"(?:class(?<!\wclass)|struct(?<!\wstruct))\s+(?:\w+\s+)?([A-Z][A-Z0-9_]+)\s*(?:final\s*)?[:{]"
)
_ENUM = re.compile(r"\benum\b[^;{}()]{0,200}\{([^{};]*)\}")
_LISTED = re.compile(r"(?:(?<=[{,)])\s*[A-Z]\w*|(?<=\w)\s+[A-Z]\w*)\s*\([^()]*\),?")
_DEFINITION = re.compile(r"^[ \t]*#(?:\\\n|.)*", re.MULTILINE)
_TYPENAME = re.compile(r"(?:=|\breturn)\s*(typename)\s+[\w:]+\s*[({]")
_WRAPPED = re.compile(r"\s*\(\s*\w[\w\s*]*[\s*]\w+\s*\(.*\)\s*\)", re.DOTALL)
_CONSTRAINT = re.compile(r",\s*[A-Z][A-Z0-9_]+\x01+\s*(?=[>,])")
_STATEMENT_MACRO = re.compile(
    r"\s*(?:[A-Z][A-Z0-9_]+|\w{0,40}for_?each\w*)\s*(\(.*\))\s*", re.DOTALL
)
_TAGS = frozenset({"class", "struct", "union", "enum", "namespace"})
_PRIMITIVES = {
    *("void", "bool", "char", "short", "int", "long", "float", "double", "signed"),
    *("unsigned", "auto", "__int64", "__int128"),
}
_SPECIFIERS = {
    *("static", "extern", "inline", "const", "volatile", "constexpr", "consteval"),
    *("constinit", "virtual", "explicit", "friend", "typedef", "typename", "template"),
    *("mutable", "register", "thread_local", "_Thread_local", "_Noreturn", "_Atomic"),
    *("restrict", "using", "final", "override", "noexcept", "throw", "alignas", "export"),
}
_RESERVED = _TAGS | _PRIMITIVES | _SPECIFIERS | {"new", "delete", "default", "operator"}


class _Source(NamedTuple):
    code: str
    text: str
    # Primitive types, and classes whose names are in capitals.
    not_macros: frozenset[str]
    result_type: str


class _Word(NamedTuple):
    text: str
    start: int
    # Where its arguments start, and where they end. Both are its own end if it has none.
    middle: int
    end: int
    is_macro: bool

    @property
    def is_called(self) -> bool:
        return self.middle < self.end


def decorations(code: str, text: str, result_type: str) -> Iterator[Edit]:
    """`code` is the text with its comments, directives and strings masked."""
    for found in _CONVENTION.finditer(code):
        if _MACRO.fullmatch(found[1]) and (found[2] or _SURELY_DECORATION.match(found[1])):
            yield *found.span(1), ""
    # A macro may take a type where the grammar wants a value.
    yield from ((*found.span(1), "") for found in _TAG_ARGUMENT.finditer(code))
    for enum in _ENUM.finditer(code) if "enum" in code else ():
        yield from _in_enum(code, text, *enum.span(1))
    if "typename" in code:
        yield from ((*found.span(1), "") for found in _TYPENAME.finditer(code))
    source = _Source(
        code, text, frozenset({*_CAPITAL_CLASS.findall(code), *_PRIMITIVES}), result_type
    )
    # For each open brace, the keyword of what it holds; "" for statements.
    holders, start, depth = ["namespace"], 0, 0
    for found in _PUNCTUATION.finditer(code):
        mark, end = found[0], found.start()
        if mark in "()":
            depth = max(depth + (1 if mark == "(" else -1), 0)
        if depth or mark in "()":
            continue
        opened = ""
        if holders[-1] and (mark == "{" or _MAY_NEED_EDITS.search(code, start, end)):
            head = _Head(source, start, end, mark)
            yield from head.edits(in_class=holders[-1] != "namespace")
            opened = head.opened
        elif mark == "{" and (loop := _STATEMENT_MACRO.fullmatch(code, start, end)):
            is_one_call = not _filled(_PARENTHESES, " ", loop[1]).strip()
            if is_one_call and loop[0].partition("(")[0].strip() not in source.not_macros:
                yield loop.end(1) - 1, loop.end(1), ");"
        if mark == "{":
            holders.append(opened)
        elif mark == "}" and len(holders) > 1:
            holders.pop()
        start = end + 1
    yield from _Head(source, start, len(code), "}").edits(in_class=False)
    for found in _NAMESPACE.finditer(code) if "NAMESPACE" in code else ():
        yield *found.span(), f"namespace {found[3]} {{" if "BEGIN" in found.groups() else "}"


def _in_enum(code: str, text: str, start: int, end: int) -> Iterator[Edit]:
    """Macros that list enumerators, and the definitions that they are given."""
    for found in _LISTED.finditer(code, start, end):
        yield (
            found.end() - len(found[0].lstrip()),
            found.end(),
            "," * found[0].endswith(",") * code[found.start() - 1].isalnum(),
        )
    for found in _DEFINITION.finditer(text, start, end):
        yield *found.span(), ""


def _filled(pattern: re.Pattern[str], filler: str, text: str) -> str:
    for _ in range(_MAX_NESTING):
        text, count = pattern.subn(lambda found: filler * len(found[0]), text)
        if not count:
            break
    return text


class _Head:
    """A declaration up to its `;` or `{`."""

    def __init__(self, source: _Source, start: int, end: int, mark: str) -> None:
        self._code, self._text, self._not_macros, self._result_type = source
        self._mark = mark
        head = source.code[start:end].lstrip()
        self._start = end - len(head)
        self._head = head if len(head) < _MAX_HEAD else ""
        self.opened = ""

    def edits(self, in_class: bool) -> Iterator[Edit]:
        base = self._start
        flat = _OPERATOR.sub(lambda found: "o" * len(found[0]), self._head)
        flat = _filled(_ATTRIBUTE, " ", _filled(_PARENTHESES, "\x01", flat))
        if "template" in flat:
            for found in _CONSTRAINT.finditer(flat):
                yield base + found.start(), base + found.end(), ""
        flat, start = _filled(_ANGLES, "\x03", flat), 0
        for label in _LABEL.finditer(flat):
            yield from _erased(self._words(flat, start, label.start()))
            if label.lastindex:
                yield base + label.start(), base + label.end(), "public:"
            start = label.end()
        cut = _DECLARATOR_END.search(flat, start)
        words = self._words(flat, start, cut.start() if cut else len(flat))
        if self._mark == "}":
            yield from _erased(words)
            return
        words = [word for word in words if word.text not in _SPECIFIERS]
        tag = next((word for word in words if not word.is_macro), None)
        opens = self._mark == "{" and not (cut and cut[0] in "=[")
        if opens and flat.rstrip().endswith('"'):
            self.opened = "namespace"
            yield from _erased(words)
        elif opens and tag and tag.text in _TAGS and not _has_parameters(words):
            self.opened = "" if tag.text == "enum" else tag.text
            named = [word for word in words[words.index(tag) :] if word.text not in _TAGS]
            names = [word for word in named if not word.is_called]
            name = [word for word in names if not word.is_macro][-1:] or names[-1:]
            yield from _erased([word for word in words if word not in name])
        elif words:
            yield from self._declaration(words, in_class)

    def _words(self, flat: str, start: int, end: int) -> list[_Word]:
        base, words = self._start, []
        for found in _WORD.finditer(flat, start, end):
            text = "template" if _TEMPLATE.match(found[1]) else found[1]
            is_macro = bool(_MACRO.fullmatch(text)) and text not in self._not_macros
            words.append(
                _Word(text, base + found.start(), base + found.end(1), base + found.end(), is_macro)
            )
        return words

    def _declaration(self, words: list[_Word], in_class: bool) -> Iterator[Edit]:
        # What follows a tag is a type, whatever its letters.
        tagged = [after for word, after in pairwise(words) if word.text in _TAGS]
        if len(words) > 2 and words[0].text == "class":
            tagged = []
        plain = [w for w in words if (not w.is_macro or w in tagged) and w.text not in _TAGS]
        macros = [word for word in words if word.is_macro and word not in tagged]
        if not macros:
            return
        if not plain:
            yield from self._only_macros(macros, in_class)
            return
        first, last = plain[0], plain[-1]
        before = [macro for macro in macros if macro.start < first.start]
        after = [macro for macro in macros if macro.start > last.start]
        is_type = first.text in _PRIMITIVES or first in tagged or self._points(first)
        kept: list[_Word] = []
        if len(plain) > 1 and last.text not in _PRIMITIVES:
            pass
        elif not last.is_called and after and (is_type or not self._types(before)):
            kept = [macro for macro in after if macro.is_called][:1] or after[-1:]
        elif not is_type:
            kept = self._types(before)[-1:]
            if kept and kept[0].is_called:
                # The macro wraps the type.
                opening = self._code.index("(", kept[0].middle)
                yield kept[0].start, opening + 1, ""
                yield kept[0].end - 1, kept[0].end, " "
        yield from _erased([macro for macro in macros if macro not in kept and macro not in plain])

    def _only_macros(self, macros: list[_Word], in_class: bool) -> Iterator[Edit]:
        last = macros[-1]
        typed = [macro for macro in self._types(macros[:-1]) if not macro.is_called][-1:]
        if typed or not last.is_called or self._points(last):
            yield from _erased([macro for macro in macros[:-1] if macro not in typed])
        elif _WRAPPED.fullmatch(self._code, last.middle, last.end):
            yield macros[0].start, self._code.index("(", last.middle) + 1, ""
            yield last.end - 1, last.end, ""
        elif self._mark == ";" and in_class:
            yield macros[0].start, self._start + len(self._head) + 1, ""
        else:
            yield from _erased(macros[:-1])
            if self._mark == "{":
                # A test or a handler. Its arguments become names, so that it reads as a function.
                written = self._text[last.middle : last.end]
                title = re.search(r'"([^"\n]*)"', written)
                given = [title[1]] if title else written.split(",")[:2]
                names = [re.sub(r"\W+", "_", one).strip("_") or "_" for one in given]
                names = [
                    f"_{name}" if name[0].isdigit() or name in _RESERVED else name for name in names
                ]
                yield last.start, last.end, f"{self._result_type}{last.text}({', '.join(names)})"

    def _points(self, word: _Word) -> bool:
        """Whether it is the result of a function pointer."""
        after = self._code[word.end : word.end + 40].lstrip()
        return word.is_called and after.startswith("(")

    def _types(self, macros: list[_Word]) -> list[_Word]:
        """Those that may be the type of what follows."""
        found = []
        for macro in macros:
            line, _, rest = self._text[macro.end : macro.end + 200].partition("\n")
            is_alone = not line.strip()
            if macro.is_called:
                inside = self._code[macro.middle : macro.end].strip()[1:-1]
                is_type = "*" in inside or not _PRIMITIVES.isdisjoint(inside.split())
                fits = re.fullmatch(r"\s*[A-Za-z_][\w\s*&:]*", inside) and (is_type or not is_alone)
            else:
                is_apart = is_alone and not rest.partition("\n")[0].strip()
                fits = line.lstrip().startswith(("*", "&")) or not (
                    is_apart or _SURELY_DECORATION.match(macro.text)
                )
            if fits:
                found.append(macro)
        return found


def _has_parameters(words: list[_Word]) -> bool:
    return any(word.is_called and not word.is_macro for word in words)


def _erased(words: list[_Word]) -> Iterator[Edit]:
    return ((word.start, word.end, "") for word in words if word.is_macro)
