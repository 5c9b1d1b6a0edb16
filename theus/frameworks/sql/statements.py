"""Find the tables that one statement declares and uses."""

from dataclasses import dataclass
from typing import NamedTuple

from theus.frameworks.sql.tokens import END, NAME, Token


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CLAUSES = words(
    "WHERE GROUP ORDER HAVING LIMIT OFFSET FETCH UNION INTERSECT EXCEPT MINUS WINDOW SET VALUES "
    "RETURNING FOR INTO SELECT QUALIFY WHEN LOOP OPTION CONNECT"
)
KEYWORDS = _CLAUSES | words(
    "FROM JOIN INNER LEFT RIGHT FULL OUTER CROSS NATURAL STRAIGHT_JOIN LATERAL ON USING AS WITH "
    "AND OR NOT NULL IS IN LIKE ILIKE BETWEEN EXISTS CASE THEN ELSE END DISTINCT ALL TABLE "
    "DEFAULT BY IF TO USE FORCE PARTITION TABLESAMPLE OUTPUT UPDATE DELETE INSERT"
)
_BEFORE_NAME = words("IF NOT EXISTS ONLY IGNORE LOW_PRIORITY CONCURRENTLY")
_TEMPORARY = words("TEMP TEMPORARY")
_CREATED = words(
    "TABLE VIEW INDEX TRIGGER POLICY FUNCTION PROCEDURE PROC TYPE SCHEMA SEQUENCE PUBLICATION"
)
_TABLE_BODIES = words("( AS LIKE USING PARTITION OF CLONE WITH ON")
_CHANGES = words(
    "ADD DROP ALTER RENAME MODIFY CHANGE SET ENABLE DISABLE OWNER WITH CHECK NOCHECK ATTACH "
    "DETACH VALIDATE CONVERT ENGINE AUTO_INCREMENT FORCE REPLICA"
)
_INSERTED = words("( VALUES VALUE SELECT SET DEFAULT WITH AS USING OVERRIDING OUTPUT") | {""}
# After these, `UPDATE` names an event or a lock.
_EVENTS = words("ON FOR DO KEY OR BEFORE AFTER OF")
_MAX_HEAD = 16


class Mention(NamedTuple):
    name: Token
    position: int
    # Whether the statement's own table or view depends on it.
    is_dependency: bool = False


@dataclass(slots=True)
class _Level:
    """What is between a pair of parentheses."""

    verb: str = ""
    is_in_from: bool = False


class Statement:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.verb = tokens, tokens[0].word
        # What it creates or alters, and "table" or "view" if it creates that.
        self.subject: Token | None = None
        self.form = ""
        self.is_temporary = False
        self.new_names: list[Token] = []
        self.mentions: list[Mention] = []
        self._common_tables: set[str] = set()
        self._aliases: set[str] = set()
        if self.verb not in ("GRANT", "REVOKE"):
            self._head()
            self._body()
        self.uses = [mention for mention in self.mentions if not self._is_local(mention)]

    def at(self, position: int) -> Token:
        return self.tokens[position] if 0 <= position < len(self.tokens) else END

    def is_name(self, position: int) -> bool:
        return self.at(position).kind == NAME and self.at(position).word not in KEYWORDS

    def alias_of(self, mention: Mention) -> str:
        at = self._after(mention.position)
        return self.at(at).word.strip('"`[]') if self.is_name(at) else ""

    def _is_local(self, mention: Mention) -> bool:
        """An alias stands before a path, or for what is changed. Elsewhere a name is a table's."""
        first, dot, _ = mention.name.word.partition(".")
        before = [self.at(mention.position - back).word for back in (2, 1)]
        is_changed = before[1] == "UPDATE" or before == ["DELETE", "FROM"]
        if is_changed and self.at(self._after(mention.position)).word == first:
            return False
        return first in self._common_tables or (first in self._aliases and bool(dot or is_changed))

    def _after(self, position: int) -> int:
        """Where the alias of a table would be."""
        return position + 1 + (self.at(position + 1).word == "AS")

    def _skip(self, position: int) -> int:
        while self.at(position).word in _BEFORE_NAME:
            position += 1
        return position

    def _find(self, wanted: frozenset[str] | tuple[str, ...], start: int, span: int) -> int:
        end = min(start + span, len(self.tokens))
        return next((at for at in range(start, end) if self.tokens[at].word in wanted), 0)

    def _use(self, position: int, *, is_dependency: bool = False) -> None:
        if self.is_name(position := self._skip(position)):
            self.mentions.append(Mention(self.tokens[position], position, is_dependency))

    def _use_list(self, position: int) -> None:
        self._use(position := self._skip(position))
        while self.at(position + 1).word == ",":
            self._use(position := position + 2)

    def _head(self) -> None:
        verb, second = self.verb, self.at(1).word
        if verb == "CREATE":
            self._create()
        elif verb == "ALTER" and second in ("TABLE", "VIEW"):
            self._alter(self._skip(2))
        elif verb in ("DROP", "LOCK") and (at := self._find(("TABLE", "TABLES", "VIEW"), 1, 2)):
            self._use_list(at + 1)
        elif verb == "TRUNCATE":
            self._use_list(1 + (second == "TABLE"))
        elif verb == "COPY" and self.at(2).word in ("(", "FROM", "TO"):
            self._use(1)
        elif verb == "RENAME" and second == "TABLE":
            for at in range(2, len(self.tokens), 4):
                if self.at(at + 1).word == "TO" and self.is_name(at + 2):
                    self._use(at)
                    self.new_names.append(self.at(at + 2))

    def _create(self) -> None:
        at = self._find(_CREATED, 1, _MAX_HEAD)
        form, name = self.at(at).word, self._skip(at + 1)
        if form in ("INDEX", "TRIGGER", "POLICY"):
            if on := self._find(("ON",), at, _MAX_HEAD):
                self._use(on + 1)
        elif form in ("TABLE", "VIEW") and self.is_name(name):
            if self.at(name + 1).word in _TABLE_BODIES:
                self.subject, self.form = self.at(name), form.lower()
                self.is_temporary = bool(self._find(_TEMPORARY, 1, at))
            if self.at(name + 1).word == "PARTITION" and self.at(name + 2).word == "OF":
                self._use(name + 3, is_dependency=True)

    def _alter(self, name: int) -> None:
        change = self.at(name + 1).word
        if self.is_name(name) and change in _CHANGES:
            self.subject = self.at(name)
            self._use(name)
            if change == "RENAME" and self.at(name + 2).word in ("TO", "AS"):
                self.new_names += [self.at(name + 3)] if self.is_name(name + 3) else []

    def _body(self) -> None:
        levels = [_Level()]
        for at, token in enumerate(self.tokens):
            word, level = token.word, levels[-1]
            if word == "(":
                opens_join = level.is_in_from and self.at(at - 1).word in ("FROM", "JOIN", "(")
                levels.append(_Level(is_in_from=opens_join))
                if opens_join:
                    self._source(at + 1)
            elif word == ")":
                if len(levels) > 1:
                    levels.pop()
                    if levels[-1].is_in_from:
                        self._alias(at)
            elif word == "," and level.is_in_from:
                self._source(at + 1)
            elif token.kind == NAME:
                self._keyword(at, word, level)

    def _keyword(self, at: int, word: str, level: _Level) -> None:
        if word in _CLAUSES:
            level.is_in_from = False
        before = self.at(at - 1).word
        if word in ("SELECT", "DELETE", "INSERT", "REPLACE", "MERGE") and before not in _EVENTS:
            level.verb = word if self.at(at + 1).word != "(" or word == "SELECT" else level.verb
        elif word == "UPDATE" and before not in _EVENTS:
            self._update(at, level)
        elif word == "INTO" and level.verb in ("INSERT", "REPLACE", "MERGE"):
            if self.at(at + 2).word in _INSERTED or level.verb == "MERGE":
                self._use(at + 1)
                self._alias(at + 1)
        elif self._opens_sources(word, before, level):
            level.is_in_from = True
            self._source(at + 1 + (self.at(at + 1).word == "FETCH"))
        elif word == "REFERENCES":
            self._use(at + 1, is_dependency=True)
        elif word == "AS" and self.at(at + 1).word in ("(", "MATERIALIZED", "NOT"):
            self._common_table(at - 1)

    def _opens_sources(self, word: str, before: str, level: _Level) -> bool:
        if word == "FROM":
            return level.verb in ("SELECT", "DELETE", "UPDATE") and before != "DISTINCT"
        if word == "USING":
            return level.verb in ("DELETE", "MERGE")
        return word in ("JOIN", "STRAIGHT_JOIN") and level.is_in_from and before != "SELECT"

    def _update(self, at: int, level: _Level) -> None:
        name = self._skip(at + (3 if self.at(at + 1).word == "OR" else 1))
        if self._find(("SET", "JOIN"), name + 1, 5):
            level.verb, level.is_in_from = "UPDATE", True
            self._source(name)

    def _source(self, position: int) -> None:
        position = self._skip(position)
        # With parentheses after it, it is a function.
        if self.is_name(position) and self.at(position + 1).word != "(":
            self._use(position, is_dependency=self.form == "view")
            self._alias(position)

    def _alias(self, position: int) -> None:
        if self.is_name(alias := self._after(position)):
            self._aliases.add(self.at(alias).word)

    def _common_table(self, position: int) -> None:
        if self.at(position).word == ")":
            position -= 1
            while self.at(position).kind == NAME or self.at(position).word == ",":
                position -= 1
            position -= 1
        if self.at(position - 1).word in ("WITH", "RECURSIVE", ","):
            name = self.at(position).word.strip('"`')
            self._common_tables |= {name, f'"{name}"', f"`{name}`"}
