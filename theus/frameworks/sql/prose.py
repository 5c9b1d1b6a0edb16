"""Tell a statement from a sentence that starts with the same word."""

from theus.frameworks.sql.statements import KEYWORDS, Statement, words
from theus.frameworks.sql.tokens import BLANK, NAME, VALUE

# `PLAUSIBLE` may use a declared table; only `CERTAIN` may bring one into being.
PROSE, PLAUSIBLE, CERTAIN = range(3)

_VERBS = words("SELECT INSERT UPDATE DELETE REPLACE MERGE WITH CREATE ALTER DROP TRUNCATE RENAME")
_LEADS = words("( EXPLAIN ANALYZE QUERY PLAN BEGIN") | {"'", '"'}
_ENGLISH = words(
    "THE THIS THAT THESE THOSE YOUR MY OUR THEIR ITS AN EACH EVERY ANOTHER HERE THERE IT THEM "
    "BELOW ABOVE PLEASE FAILED YOU WHICH CANNOT SHOULD MUST"
)
_ARTICLES = words("A ONE SOME ANY")
_AFTER_TABLE = KEYWORDS - words("TO IS IN OR AND NOT IF BY ALL") | words(", ( )") | {""}
_TYPES = words(
    "INT INTEGER BIGINT SMALLINT SERIAL BIGSERIAL TEXT VARCHAR CHAR UUID PRIMARY NUMBER REAL "
    "BLOB TIMESTAMP BOOLEAN NUMERIC SELECT"
)
_MODIFIERS = words("TOP OVER AT TIME ZONE INTERVAL COLLATE FILTER SQL_CALC_FOUND_ROWS NEW DIV")


def certainty(statement: Statement, *, is_expected: bool) -> int:
    """`is_expected` says that the string stands where code would put SQL."""
    tokens = statement.tokens
    verb = next((token for token in tokens if token.word not in _LEADS), tokens[0])
    if verb.word not in _VERBS or not _is_well_formed(statement, verb.word):
        return PROSE
    if is_expected:
        return CERTAIN
    is_shouted = all(token.text == token.word for token in tokens)
    if verb.text.isupper() and not is_shouted and _has_capital_keywords(statement):
        return CERTAIN
    if _has_signs(statement, verb.word):
        return CERTAIN
    is_sentence = verb.text.istitle() or is_shouted or statement.form or statement.new_names
    return PROSE if is_sentence or statement.at(1).word in _ARTICLES else PLAUSIBLE


def _has_capital_keywords(statement: Statement) -> bool:
    return all(t.text == t.word for t in statement.tokens if t.word in ("FROM", "INTO", "TABLE"))


def _has_signs(statement: Statement, verb: str) -> bool:
    tokens = statement.tokens
    if statement.form or verb == "ALTER":
        return any(token.word in _TYPES or token.word == "COLUMN" for token in tokens)
    for at, token in enumerate(tokens):
        before = statement.at(at - 1)
        if (
            (token.word == "*" and before.word in ("SELECT", "(", "."))
            or (token.word == "=" and before.kind == NAME)
            or (token.word == "(" and before.word in ("VALUES", "IN", "COUNT", "MAX", "SUM", "AS"))
            or (token.word == "BY" and before.word in ("ORDER", "GROUP"))
            or (token.kind == VALUE and before.word == "LIMIT")
            or (token.word == "NULL" and before.word in ("IS", "NOT"))
        ):
            return True
    return False


def _is_well_formed(statement: Statement, verb: str) -> bool:
    at, tokens = statement.at, statement.tokens
    if tokens[-1].word in (".", "!", ":", "…") or at(1).word in _ENGLISH:
        return False
    if statement.subject:
        return statement.subject.word not in _ENGLISH
    if not statement.mentions or (verb == "WITH" and not _has_signs(statement, verb)):
        return False
    first = statement.mentions[0]
    if first.name.word in _ENGLISH:
        return False
    if verb in ("CREATE", "RENAME"):
        return True
    if verb == "UPDATE" and not any(t.word == "=" or BLANK.match(t.text) for t in tokens[3:]):
        return tokens[-1].word == "SET"
    if verb == "DELETE" and first.position > 3:
        return False
    after = first.position + 1
    if statement.is_name(after) and not BLANK.match(at(after).text):
        if at(after).word in _ENGLISH or first.name.word in _ARTICLES:
            return False
        after += 1
    follows = at(after).word in _AFTER_TABLE or BLANK.match(at(after).text)
    return bool(follows) and not _has_run_of_words(statement, first.position)


def _has_run_of_words(statement: Statement, end: int) -> bool:
    """A column may have an alias, but a third word in a row is no SQL."""
    run = 0
    for position in range(1, end):
        token = statement.at(position)
        is_word = statement.is_name(position) and token.word not in _MODIFIERS
        run = run + 1 if is_word and not BLANK.search(token.text) else 0
        if run > 2:
            return True
    return False
