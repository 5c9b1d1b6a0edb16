"""Find secrets that show by their name: `password: x` in config, `API_KEY = "x"` in code.

Invariant: in code only the inside of a string literal is ever a span. A reference to a secret,
such as `${PASSWORD}`, is no secret and stays.
"""

import re
from collections.abc import Iterable, Iterator

from theus.text.secret_names import HINTS, Strength, is_sentence, names_something, strength_of

Span = tuple[int, int]

# Formats in which a value needs no quotes: to the end of the line, or of the word.
_LINE_FORMATS = re.compile(
    r"(?:\.(?:ya?ml|ini|cfg|cnf|conf|properties|service|secrets?|\w+rc|s3cfg|gitconfig)"
    r"|(?:^|/)(?:credentials|config|secrets?))(?:\.(?:example|sample|dist|j2|tmpl|local|bak))?$"
)
_WORD_FORMATS = re.compile(
    r"(?:\.(?:sh|bash|zsh|bat|cmd|mk|md|mdx|rst|txt|log|http|dockerfile)"
    r"|(?:^|/)(?:[^./]+|dockerfile\.\w+))$"
)
_TRANSLATIONS = re.compile(
    r"(?:^|/)(?:locales?|langs?|i18n|l10n|translations?|messages)[/._]|strings\."
)
_OF_MESSAGES = re.compile(r"(?:error|label|message)s?\[[\"':]?$")
_KEY_LIKE = re.compile(r"(?=\D*\d)[\w+/=.-]{12,}", re.ASCII)
_QUOTED_FORMATS = (
    ".plist",
    ".json",
    ".jsonc",
    ".json5",
    ".toml",
    ".tfvars",
    ".tfstate",
    ".xml",
    ".config",
)
_NAME_TAIL = (
    r"[\w.-]{0,40}+(?:[\"'\])]{0,2}+[ \t]{0,40}+[:=>|?!]|[\"'](?:,| value|\) )|\n *+value:|[ \t]+\S"
    r"|\[|\([\"']|</)"
)
_NAME_ENDS = {hint: re.compile((hint + _NAME_TAIL).encode()) for hint in HINTS}
_NAME_REST = re.compile(r"[\w.-]{0,60}")
_STRING = (
    r"(?:[bfruBFRU@$L8]{0,2}\#?)(?P<quote>(?P<long>\"\"\"|\'\'\')|[\"'`])"
    r"(?P<value>(?:\\.|(?!(?P=quote))[^\\\n]|(?(long)\n|(?!)))++)(?P=quote)"
)
# A call that only wraps a literal: `[]byte(`, `String::from(`, `SecretStr(`.
_WRAPPER = (
    r"(?:(?:new[ ])?[\w.:\[\]]{0,40}?"
    r"(?:byte|Bytes|[sS]tring|Str|from|into|new|encode|Secret|Some|TEXT|_T|F)\(|\[)?"
)
_ASSIGNED = re.compile(
    r"""[\"']?[\])]?(?:\[\w*\])?[ \t]*+(?:
        (?: :[ \t]*+[\w&.:<>?!'\[\]| ]{1,30}? | \{[a-z; ]{1,40}\}[ ]*+ | (?:string|\[\]byte)[ ] )?
            =(?![=>])
        | :=? | => | \|\|=? | \?[?:]=? | or[ ] | <- | value= | \n[ ]*+value: | (?<=\)[ ])\{
    )(?:[ \t]*+\(?\n)?[ \t]*+"""
    + _WRAPPER
    + _STRING,
    re.VERBOSE,
)
_DEFINED = re.compile(r"[ \t]++" + _STRING)
_DEFINES = re.compile(r"[\s$]*(?:#\s*define[ \t]+|@|set(?:env|x|(?: -\w+)+) )")
# A value that a setter is given, or that the name is compared with.
_GIVEN = re.compile(r"(?:\(|[ ]*+[=!]==?[ ]*+|\.equals\()" + _STRING)
# In a template, such an attribute holds an expression.
_BINDING = re.compile(r"(?:^|\s)(?:[:@\[(#]|(?:v-\w+|bind|on):|\[\()$")
_OPEN_STRING = re.compile(r"""(?:[^"'`]|"[^"]*+"|'[^']*+'|`[^`]*+`)*+["'`]""")
_ARGUMENT = re.compile(r"[\"'],\s{0,80}+(?:default=)?" + _STRING)
_SETTER = re.compile(
    r"(?i)(?:env|environ\.\w+|define|config|fetch|property|put|default|envor)\(\s*[\"']$"
)
_ELEMENT = re.compile(r"(?:</key>\s{0,80}<string)?>(?P<value>[^<>\n]{1,4000}+)</")
_TO_LINE_END = re.compile(
    r"[\"']?(?:[ \t]*+(?:=|:(?!-))|\n *+value:)[ \t]*+(?:!!\w+ +|&\w+ +)?"
    r"(?P<value>[^\s\"'\[{#](?:[^\s]|[ \t]++(?![#\n]))*+)"
)
_WORD = r"[^\s\"'`;&,(){}\\]"
# A long word always counts as a secret, so that it is passed over once and not once for each hint.
_TO_WORD_END = re.compile(
    rf"(?:=|:-|[ \t]*+[:?]?=[ \t]++|: )(?P<value>(?P<long>{_WORD}{{256,}}+)|{_WORD}++(?![({{]))"
)
_AFTER_SPACE = re.compile(r"[ \t]++[\"']?(?P<value>[^\s\"';=]++)[\"']?;?[ \t]*+$", re.MULTILINE)
_IN_CONNECTION = re.compile(rf"=(?P<value>{_WORD}{{1,255}}+)(?![,(){{}}\\])")
_PLACEHOLDER = re.compile(
    r"[$#]\{\w|^\$+\(|^\[[A-Z]+\]$|\{\{.*\}\}|^\{[{%]|<%.*%>|[%\\]\(\w+\)|\{[\w.\[\]()!:, ]*\}"
    r"|^(?:\$[A-Za-z_]+|\$[a-z-]+\$|\$[A-Z_0-9]+|%\w+%|%[sv]|[:@?][A-Za-z_]+|<.*>|\W*)$"
)
_NOT_SECRET = re.compile(
    r"(?i:true|false|yes|no|on|off|null|nil|none|str|string|required|optional|read|write|inherit"
    r"|(?:en|dis)abled?|.)$"
    r"|[\^~<>=v ]*\d+\.[\dx*]+(?:$|[-.,+ ])|[\^~]\d|(?:workspace|npm|file|link|catalog|github):"
    r"|![A-Z]\w+ |!(?:secret|vault|env\w*) |\*[a-z_-]+$"
    r"|latest$|\.{1,2}/|~/|/[a-z]+/|\w+://|[a-z_]+(?:\.[a-z_]+)+:[a-z_]+$"
)
_SCHEME = re.compile(r"(?:Basic|Bearer|Token) (\S*)")
_BLOCK_START = re.compile(r"[|>][-+\d]{0,2}")
_SECRET_DATA = re.compile(r"^(?:data|stringData):[ \t]*\n(?:(?:[ \t#][^\n]*+)?(?:\n|\Z))*+", re.M)
_DATA_VALUE = re.compile(r"^[ \t]++(?:[\w.-]++:(?:[ \t]++|$))?+[\"']?+([^\s|>#][^\n\"']*)", re.M)
# Files that exist to hold passwords.
_PASSWORD_FILES = {
    ".netrc": r"\bpassword\s+(\S+)",
    "_netrc": r"\bpassword\s+(\S+)",
    ".pgpass": r"(?m)^(?:[^:\n]*+:){4}(.+)",
    ".htpasswd": r"(?m)^[^:\n]*+:(.+)",
    "master.key": r"(\S+)",
}


def is_placeholder(value: str) -> bool:
    return _PLACEHOLDER.search(value[:200]) is not None


def setting_spans(text: str, path: str, names: Iterable[Span]) -> Iterator[Span]:
    """`names` are the text's `hinted_names`."""
    path = path.lower()
    if pattern := _PASSWORD_FILES.get(path.rpartition("/")[2]):
        yield from (found.span(1) for found in re.finditer(pattern, text))
    by_line = _LINE_FORMATS.search(path) is not None
    by_word = by_line or _WORD_FORMATS.search(path) is not None
    in_config = by_line or path.endswith(_QUOTED_FORMATS)
    if by_line and "kind: Secret" in text:
        yield from _secret_resource_spans(text)
    done = 0
    for start, end in names:
        name = text[start:end]
        is_default = text.startswith(":-", end) and text.endswith("${", 0, start)
        if (end < done and not is_default) or not (strength := strength_of(name, in_config)):
            continue
        before = text[max(0, start - 200) : start].rpartition("\n")[2]
        found = _literal(text, start, end, before)
        if not found and before.endswith(("<", "<key>")):
            found = _ELEMENT.match(text, end)
        if not found and by_word:
            found = _bare(text, name, end, before, by_line)
        if not found and (
            before.endswith((";", "?", "&")) if by_word else _OPEN_STRING.match(before)
        ):
            found = _IN_CONNECTION.match(text, end)
        if not found and (found := _GIVEN.match(text, end)):
            is_set = name.rpartition(".")[2].lower().startswith(("set", "with"))
            found = found if found[0][0] != "(" or is_set else None
            strength = Strength.MAYBE
        if not found:
            continue
        is_message = _TRANSLATIONS.search(path) or _OF_MESSAGES.search(before[-20:])
        if is_message and not _KEY_LIKE.fullmatch(found["value"]):
            continue
        done = max(done, found.end())
        if by_line and _BLOCK_START.fullmatch(found["value"]):
            block = re.compile(rf"[^\n]*+((?:\n++ {{{len(before) + 1}}}[^\n]*+)*+)")
            if lines := block.match(text, done):
                done = lines.end()
                yield lines.span(1)
        elif _is_secret(name, found["value"], strength, path):
            yield found.span("value")


def hinted_names(text: str, folded: bytes, likely: list[str]) -> Iterator[Span]:
    """The names that hold one of the `likely` hints and may be given a value, in order."""
    patterns = [_NAME_ENDS[hint] for hint in likely if hint in _NAME_ENDS]
    hits = sorted(found.start() for pattern in patterns for found in pattern.finditer(folded))
    for hit in hits:
        head = _NAME_REST.match(text[max(0, hit - 60) : hit][::-1])
        tail = _NAME_REST.match(text, hit)
        if head and tail:
            yield hit - head.end(), tail.end()


def _literal(text: str, start: int, end: int, before: str) -> re.Match[str] | None:
    if text.startswith(("=", "]=", ")=", ")]="), end) and _BINDING.search(before[-12:]):
        return None
    found = _ASSIGNED.match(text, end)
    # After `if password:`, the next line starts a block.
    if found and ":\n" in found[0][:4] and before.strip(" \t\"'"):
        return None
    if not found and _SETTER.search(text, max(0, start - 80), start):
        found = _ARGUMENT.match(text, end)
    if not found and _DEFINES.fullmatch(before):
        found = _DEFINED.match(text, end)
    if not found or before.rstrip("\"' ").endswith("?"):
        return None
    # In `"password: " + name + "!"` the quote closes a string and opens none.
    between = text[end : found.start("quote")].replace("&'", "")
    opened = (before + between).count(found["quote"]) % 2
    return None if opened else found


def _bare(text: str, name: str, end: int, before: str, by_line: bool) -> re.Match[str] | None:
    starts_line = not before.strip(" \t-#;\"'") or before.endswith(("/:", "name: "))
    if by_line and starts_line and not before.endswith(('- "', "- '")):
        return _TO_LINE_END.match(text, end) or _AFTER_SPACE.match(text, end)
    if before.strip() in ("ENV", "ARG") and (found := _AFTER_SPACE.match(text, end)):
        return found
    found = _TO_WORD_END.match(text, end)
    # In prose, "password: the one you chose" assigns nothing.
    is_setting = name.isupper() or name.startswith("--") or (by_line and "{" in before)
    return (
        found if found and (is_setting or found["long"] or _looks_random(found["value"])) else None
    )


def _is_secret(name: str, value: str, strength: Strength, path: str) -> bool:
    if is_placeholder(value) or _NOT_SECRET.match(value[:200]):
        return False
    if path.endswith("package.json") and (" " in value or value.isdigit()):
        return False  # A script or a version.
    if _letters(value) in _letters(name) and not any(map(str.isdigit, value)):
        return False
    if scheme := _SCHEME.fullmatch(value):
        return bool(scheme[1])
    if not _looks_random(value) and names_something(name, value):
        return False
    if " " in value:
        return strength is Strength.SURE and not is_sentence(value)
    return strength is Strength.SURE or _looks_random(value)


def _looks_random(value: str) -> bool:
    if len(value) >= 20 and value.isalpha() and sum(map(str.isupper, value[1:])) > 5:
        return True
    return len(value) >= 7 and any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def _secret_resource_spans(text: str) -> Iterator[Span]:
    """Every value of a Kubernetes Secret, whatever its name."""
    start = 0
    for document in text.split("\n---"):
        end = start + len(document)
        if re.search(r"(?m)^kind: Secret\b", document):
            for block in _SECRET_DATA.finditer(text, start, end):
                for found in _DATA_VALUE.finditer(text, *block.span()):
                    if not is_placeholder(found[1]):
                        yield found.span(1)
        start = end + len("\n---")
