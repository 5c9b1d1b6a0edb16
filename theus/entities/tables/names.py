"""One spelling for a table: in lower case, and with its schema unless that is a default one."""

import re
from collections import defaultdict
from collections.abc import Iterable

from theus.entities.facts import HOLE
from theus.model.graph import EXACT, INFERRED

_DEFAULT_SCHEMAS = frozenset(("", "public", "dbo", "main"))
_QUOTES = str.maketrans("", "", '"`[]')
_CATALOGUE = re.compile(
    r"(information_schema|performance_schema|pg_catalog|sys\w*|mysql)\.|(pg|sqlite|dba)_|g?v\$"
    r"|(all|user)_(tab|col|ind|cons|json_columns|sequences|objects|views|mviews|triggers)(les|exes|traints|_\w+)?$"
    r"|(dual|sysobjects|inserted|deleted|.)$"
)


def table_name(written: str) -> str:
    """Empty if the table's own name is not known whole. An unknown schema is left out."""
    *outer, name = written.translate(_QUOTES).strip().lower().split(".")
    if HOLE in name or not name:
        return ""
    schema = outer[-1] if outer and HOLE not in outer[-1] else ""
    return name if schema in _DEFAULT_SCHEMAS else f"{schema}.{name}"


def column_name(written: str) -> str:
    """Empty if it is not known whole."""
    return "" if HOLE in written else written.translate(_QUOTES).strip().lower()


def is_assumable(name: str) -> bool:
    """A database's own catalogue is no table of the project, and one letter is an alias."""
    return not _CATALOGUE.match(name)


class Known:
    """The declared tables."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = dict.fromkeys(names)
        self._in_schemas: dict[str, list[str]] = defaultdict(list)
        for name in self._names:
            if "." in name:
                self._in_schemas[name.partition(".")[2]].append(name)

    def match(self, name: str) -> tuple[str, str] | None:
        """The table that is meant, and how surely. A schema may be left out on either side."""
        if name in self._names:
            return name, EXACT
        if (own := name.rpartition(".")[2]) in self._names and is_assumable(name):
            return own, INFERRED
        fitting = self._in_schemas.get(name, ())
        return (fitting[0], INFERRED) if len(fitting) == 1 else None
