"""What one statement does to columns, and which of its words may name one."""

from collections.abc import Iterator
from typing import NamedTuple

from theus.entities.tables.facts import ADD, ALTER, DROP, DROP_TABLE, RENAME, RENAME_TABLE
from theus.frameworks.sql.statements import KEYWORDS, Mention, Statement, words
from theus.frameworks.sql.tokens import NAME, Token

_NOT_COLUMNS = words(
    "CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK INDEX FULLTEXT SPATIAL EXCLUDE LIKE PROJECTION "
    "PARTITION PERIOD DEFAULT TRIGGER"
)
_AFTER_TYPE = _NOT_COLUMNS | words(
    "NOT NULL REFERENCES GENERATED AUTO_INCREMENT AUTOINCREMENT COLLATE COMMENT USING AFTER FIRST "
    "IDENTITY ON CODEC"
)
_FILLERS = words("COLUMN IF NOT EXISTS")
_TYPES = words("TEXT VARCHAR CHAR CHARACTER INT INTEGER BIGINT UUID STRING NVARCHAR BLOB BYTEA")
_MAX_TYPE = 40


class Step(NamedTuple):
    table: Token
    action: int
    column: Token | None = None
    detail: str = ""


def steps_of(statement: Statement) -> Iterator[Step]:
    tokens, subject = statement.tokens, statement.subject
    after = tokens.index(subject) + 1 if subject else 0
    if statement.verb == "DROP" and statement.at(1).word in ("TABLE", "VIEW", "MATERIALIZED"):
        yield from (Step(each.name, DROP_TABLE) for each in statement.mentions)
    elif statement.new_names:
        for old, new in zip(statement.mentions, statement.new_names, strict=False):
            yield Step(old.name, RENAME_TABLE, None, new.text)
    elif subject and statement.form == "table" and statement.at(after).word == "(":
        for item in _items(tokens[after + 1 :]):
            yield from _added(subject, item)
    elif subject and statement.verb == "ALTER":
        verb = ""
        for item in _items(tokens[after:]):
            # One dialect lists several columns after one `ADD`.
            has_verb = item[0].word in ("ADD", "DROP", "RENAME", "CHANGE", "MODIFY", "ALTER")
            verb = item[0].word if has_verb else verb if verb == "ADD" and item[1:] else ""
            if rest := _without_fillers(item[has_verb:]):
                yield from _altered(subject, verb, rest)


def named_columns(statement: Statement, mention: Mention) -> Iterator[tuple[str, Token]]:
    """Each name that stands alone, or after the table's name or its alias."""
    table = mention.name.word.rpartition(".")[2].strip('"`[]')
    owners = {"", table, statement.alias_of(mention)}
    for at, token in enumerate(statement.tokens):
        is_other = statement.at(at + 1).word == "(" or statement.at(at - 1).word == "AS"
        if (
            token.kind == NAME
            and token.word not in KEYWORDS
            and not is_other
            and at != mention.position
        ):
            *outer, name = (part.strip('"`[]') for part in token.word.split("."))
            if "".join(outer[-1:]) in owners:
                yield name.lower(), token


def _items(tokens: list[Token]) -> Iterator[list[Token]]:
    """What stands between commas, up to the parenthesis that closes the list."""
    depth, item = 0, list[Token]()
    for token in tokens:
        depth += (token.word == "(") - (token.word == ")")
        if depth < 0:
            break
        if depth or token.word != ",":
            item.append(token)
        elif item:
            yield item
            item = []
    if item:
        yield item


def _without_fillers(item: list[Token]) -> list[Token]:
    return item[next((at for at, t in enumerate(item) if t.word not in _FILLERS), len(item)) :]


def _is_column(item: list[Token]) -> bool:
    if item[0].word in ("KEY", "INDEX"):
        return bool(item[1:]) and item[1].word in _TYPES
    return item[0].kind == NAME and item[0].word not in _NOT_COLUMNS


def _added(table: Token, item: list[Token]) -> Iterator[Step]:
    if _is_column(item):
        yield Step(table, ADD, item[0], _type(item[1:]))


def _altered(table: Token, verb: str, item: list[Token]) -> Iterator[Step]:
    first, *rest = item
    if verb == "ADD":
        for each in _items(rest) if first.word == "(" else [item]:
            yield from _added(table, each)
    elif not _is_column(item) and (first.word not in ("KEY", "INDEX") or rest):
        return
    elif verb == "DROP":
        yield Step(table, DROP, first)
    elif verb == "RENAME" and len(rest) == 2 and rest[0].word == "TO":
        yield Step(table, RENAME, first, rest[1].text)
    elif verb == "CHANGE" and rest:
        yield Step(table, RENAME, first, rest[0].text)
        yield Step(table, ALTER, rest[0], _type(rest[1:]))
    elif verb == "MODIFY":
        yield Step(table, ALTER, first, _type(rest))
    elif verb == "ALTER" and "TYPE" in (given := [token.word for token in rest]):
        yield Step(table, ALTER, first, _type(rest[given.index("TYPE") + 1 :]))


def _type(tokens: list[Token]) -> str:
    written = ""
    for token in tokens:
        if token.word in _AFTER_TYPE or len(written) > _MAX_TYPE or token.text.startswith("'"):
            break
        written += " " * (token.kind == NAME and written[-1:] not in "(") + token.text
    return written.lower().replace('"', "").removesuffix("(")
