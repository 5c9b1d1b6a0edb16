"""What the readers of all migrations share."""

import re

from theus.entities.facts import At, Text
from theus.entities.source import Source
from theus.entities.tables.facts import (
    ALTER,
    DROP_TABLE,
    MIGRATION,
    RENAME_TABLE,
    RENAMING,
    Change,
    Table,
    TableUse,
)

_UNDOING = re.compile(r"(?i)(?:^|\.)(?:down|downgrade|rollback|revert)(?:_\w+)?(?:\.|~|$)")


def is_undoing(at: At) -> bool:
    """Whether a place is in the half of a migration that takes it back."""
    return bool(_UNDOING.search(at.source))


def create_table(
    file: Source, at: At, name: Text, rank: int = MIGRATION, form: str = "table"
) -> None:
    file.add(TableUse(at, name) if is_undoing(at) else Table(at, name, rank, form))


def change(
    file: Source, at: At, table: Text, action: int, column: str = "", detail: str = ""
) -> None:
    if not is_undoing(at) and (action != ALTER or detail):
        file.add(Change(at, table, action, column, detail))
    if action == RENAME_TABLE:
        create_table(file, at, (detail,), RENAMING)
    elif action == ALTER:
        file.add(TableUse(at, table, columns=((column.lower(), at.line),)))
    elif action == DROP_TABLE:
        file.add(TableUse(at, table))
