import re
from bisect import bisect_left
from collections.abc import Callable

from tree_sitter import Node

from theus.entities.facts import HOLE, At, Text
from theus.entities.source import Code, Source
from theus.entities.tables.facts import MIGRATION, SCHEMA, Dump, TableUse
from theus.entities.tables.migrations import change, create_table
from theus.entities.tables.schema import version_of
from theus.frameworks.sql.columns import named_columns, steps_of
from theus.frameworks.sql.literals import candidates
from theus.frameworks.sql.prose import CERTAIN, PROSE, certainty
from theus.frameworks.sql.statements import Statement
from theus.frameworks.sql.tokens import BLANK, CLOSE, OPEN, Token, statements

_REF = re.compile(rf"{OPEN}(\d+){CLOSE}")
_MARKS = str.maketrans("", "", OPEN + CLOSE)
# Where a query may name classes, and how a class is spelled, as against a table.
_OBJECT_QUERIES = dict.fromkeys(("java", "kotlin", "scala"), "jpa")
_CLASS = re.compile(r"(?:\w+\.)*[A-Z][A-Z\d]*[a-z][A-Za-z\d]*")
_NATIVE = re.compile(rb"nativeQuery\s*=\s*true|NativeQuery|[jJ]dbc|prepareStatement")
_NEAR, _MAX_TABLES = 60, 40
_UNDOING = re.compile(
    r"(?im)^-- ?(?:\+goose down|\+migrate down|migrate:down|//@UNDO|# --- !Downs)"
)
_UNDOING_FILE = re.compile(r"(?i:[._/-](?:down|undo|rollback))\.sql$|(?:^|/)U\d[\d._]*__")
# A dump lists the migrations that it holds.
_APPLIED = re.compile(r"""INSERT INTO ["`]?(?:schema_)?migrations\b""")

# The place of the text from one token to another.
Locate = Callable[[Token, Token], At]


def read_code(file: Code) -> None:
    for node, is_expected in candidates(file):
        _string(file, node, is_expected)


def read(file: Source) -> None:
    if file.language != "sql":
        return
    undoing = _UNDOING.search(file.text)
    end = 0 if _UNDOING_FILE.search(file.path) else undoing.start() if undoing else len(file.text)
    locate, temporary = locator(file.text, At("", 1, len(file.text))), set[str]()
    for tokens in statements(file.text.translate(_MARKS)):
        note(file, Statement(tokens), locate, temporary, is_undone=tokens[0].start >= end)
    if applied := _APPLIED.search(file.text):
        names = re.findall(r"'(\d[\w-]*)'", file.text[applied.start() :])
        file.add(Dump(max(map(version_of, names), default=())))


def _string(file: Code, node: Node, is_expected: bool) -> None:
    pieces = file.string(node)
    text = "".join(
        p.translate(_MARKS) if isinstance(p, str) else f"{OPEN}{p}{CLOSE}" for p in pieces
    )
    locate, temporary = None, set[str]()
    for tokens in statements(text):
        statement = Statement(tokens)
        if (level := certainty(statement, is_expected=is_expected)) != PROSE:
            locate = locate or locator(text, file.at(node))
            family = _family(file, node, statement)
            note(file, statement, locate, temporary, is_certain=level == CERTAIN, family=family)


def _family(file: Code, node: Node, statement: Statement) -> str:
    family = _OBJECT_QUERIES.get(file.language, "")
    if not family or statement.verb not in ("SELECT", "UPDATE", "DELETE"):
        return ""
    source, start, end = file.lowering.source, node.start_byte, node.end_byte
    # What another annotation says is of another query.
    before = source[max(start - _NEAR, 0) : start].rpartition(b"@")[2]
    after = source[end : end + _NEAR // 2].partition(b"@")[0]
    is_native = statement.at(1).word == "*" or _NATIVE.search(before + source[start:end] + after)
    return "" if is_native else family


def locator(text: str, whole: At) -> Locate:
    """Lines are counted in the text where they are the file's, and else it is all one place."""
    breaks = [found.start() for found in re.finditer("\n", text)]
    if len(breaks) > whole.end_line - whole.line or not breaks:
        return lambda first, last: whole

    def line(token: Token) -> int:
        return whole.line + bisect_left(breaks, token.start)

    return lambda first, last: At(whole.source, line(first), line(last))


def note(
    file: Source,
    statement: Statement,
    locate: Locate,
    temporary: set[str],
    *,
    is_certain: bool = True,
    is_undone: bool = False,
    family: str = "",
    method: str = "",
) -> None:
    subject, whole = statement.subject, locate(statement.tokens[0], statement.tokens[-1])
    if subject and statement.is_temporary:
        temporary.add(subject.word)
    elif subject and statement.form and not is_undone:
        rank = MIGRATION if "migrat" in file.path.lower() or isinstance(file, Code) else SCHEMA
        create_table(file, whole, _name(subject), rank, statement.form)
    for table, action, column, detail in () if is_undone else steps_of(statement):
        if table.word not in temporary:
            at = locate(column, column) if column else whole
            change(file, at, _name(table), action, _spelled(column), BLANK.sub(HOLE, detail))
    # What is dropped need never have been there.
    is_certain = is_certain and statement.verb not in ("DROP", "TRUNCATE") and not is_undone
    for mention in statement.uses:
        name = mention.name
        if name.word not in temporary:
            owner = _name(subject) if subject and mention.is_dependency else ()
            of_class = family if _CLASS.fullmatch(name.text) else ""
            is_wide = len(statement.uses) > _MAX_TABLES or statement.form == "table"
            named = () if is_wide else named_columns(statement, mention)
            columns = tuple(dict.fromkeys((word, locate(t, t).line) for word, t in named))
            at = locate(name, name)
            file.add(TableUse(at, _name(name), is_certain, owner, of_class, columns, method))


def _spelled(token: Token | None) -> str:
    return BLANK.sub(HOLE, token.text) if token else ""


def _name(token: Token) -> Text:
    parts = enumerate(_REF.split(token.text))
    return tuple(int(part) if at % 2 else BLANK.sub(HOLE, part) for at, part in parts)
