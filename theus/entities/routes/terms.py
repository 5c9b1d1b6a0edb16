"""How code builds a URL or a record of options, kept as a term that can be worked out later.

Invariant: a term holds refs, so it means something only beside the facts of its own file.
"""

import re
from enum import IntEnum

from msgspec import Struct

# Names under which a path, or the options that hold one, are handed on.
PATH_NAME = re.compile(r"(?i)(path|url|uri|endpoint|route|resource)$")
BASE_NAME = re.compile(r"(?i)base|root|host|origin|server")


class Kind(IntEnum):
    UNKNOWN = 0
    # `null`, or an argument that is left out.
    ABSENT = 1
    TEXT = 2
    # The constant `ref`.
    CONSTANT = 3
    # Parameter `position`, named `text`, of the function `ref`. The part is its default.
    PARAMETER = 4
    JOINED = 5
    # Any of the parts.
    EITHER = 6
    # The first part, or the second where that is absent.
    DEFAULTED = 7
    # The parts are `ENTRY`s, and what is spread among them.
    RECORD = 8
    ENTRY = 9
    # The entry `text` of the part.
    MEMBER = 10
    # A call of `ref`, or with a `text` of that member of what `ref` holds or returns. The parts
    # are its arguments, of which an `ENTRY` is one with a keyword.
    CALL = 11


class Term(Struct, frozen=True, array_like=True, omit_defaults=True):
    kind: Kind = Kind.UNKNOWN
    text: str = ""
    parts: "tuple[Term, ...]" = ()
    ref: int = 0
    position: int = 0


UNKNOWN, ABSENT = Term(), Term(Kind.ABSENT)


def literal(text: str) -> Term:
    return Term(Kind.TEXT, text)


def member(record: Term, key: str) -> Term:
    return Term(Kind.MEMBER, key, (record,))


def defaulted(term: Term, default: Term) -> Term:
    return term if default == ABSENT else Term(Kind.DEFAULTED, "", (term, default))


def holds(term: Term, kind: Kind) -> bool:
    return term.kind == kind or any(holds(part, kind) for part in term.parts)


def spells_path(term: Term) -> bool:
    return (term.kind == Kind.TEXT and "/" in term.text) or any(map(spells_path, term.parts))
