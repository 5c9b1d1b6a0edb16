"""The calls of a query runner. The SQL that it is given is read as any other."""

import re

from tree_sitter import Node

from theus.entities.classes import calls_at
from theus.entities.facts import Text
from theus.entities.routes.sending import options_of
from theus.entities.shapes import call_of, items_of
from theus.entities.source import Code
from theus.entities.tables.facts import ADD, DROP, DROP_TABLE, RENAME, RENAME_TABLE, TableUse
from theus.entities.tables.migrations import change, create_table

_CALLS = re.compile(rb"\.(?:(?:create|drop|rename)Table|(?:add|drop|rename|change)Columns?)(?=\()")


def read_migration(file: Code) -> None:
    for call in calls_at(file, _CALLS):
        at, options = file.at(call.node), _options(file, call.given(0))
        table = file.string(options.get("name") or call.given(0))
        if call.name == "createTable":
            create_table(file, at, table)
            _change_columns(file, table, ADD, options.get("columns"))
        elif call.name == "dropTable":
            change(file, at, table, DROP_TABLE)
        elif call.name == "renameTable":
            change(file, at, table, RENAME_TABLE, "", _name(file, call.given(1)))
        elif call.name.startswith(("add", "drop")):
            file.add(TableUse(at, table, True))
            _change_columns(
                file, table, ADD if call.name.startswith("add") else DROP, call.given(1)
            )
        elif new := _name(file, call.given(2)):
            change(file, at, table, RENAME, _name(file, call.given(1)), new)


def _change_columns(file: Code, table: Text, action: int, given: Node | None) -> None:
    for each in items_of(file.value(given)):
        written = file.literal(_options(file, each).get("type")) or ""
        change(file, file.at(each), table, action, _name(file, each), written)


def _options(file: Code, node: Node | None) -> dict[str, Node]:
    """Those of a record, or of the record that a `Table` or a `TableColumn` is made from."""
    made = call_of(file.value(node))
    return options_of(file, made.given(0) if made else node)


def _name(file: Code, node: Node | None) -> str:
    return file.literal(_options(file, node).get("name") or node) or ""
