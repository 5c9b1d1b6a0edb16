"""The calls of a migration builder."""

import re

from theus.entities.classes import calls_at
from theus.entities.facts import Text
from theus.entities.shapes import Call
from theus.entities.source import Code
from theus.entities.tables.facts import ADD, ALTER, DROP, DROP_TABLE, RENAME, RENAME_TABLE, TableUse
from theus.entities.tables.migrations import change, create_table

_CALLS = re.compile(
    rb"\.(?:(?:Create|Drop|Rename)Table|(?:Add|Drop|Rename|Alter)?Column|(?:Add)?ForeignKey)(?=[(<])"
)
_ACTIONS = {"AddColumn": ADD, "DropColumn": DROP, "RenameColumn": RENAME, "AlterColumn": ALTER}
_MEMBER = re.compile(rb"(\w+)\s*=\s*$")


def read_migration(file: Code) -> None:
    created: Text = ()
    for call in calls_at(file, _CALLS):
        at, name = file.at_name(call), file.literal(call.given(0, "name")) or ""
        new, written = (file.literal(call.given(None, key)) or "" for key in ("newName", "type"))
        if call.name == "CreateTable":
            create_table(file, at, created := _table(file, call, 0, "name"))
        elif call.name == "DropTable":
            change(file, at, _table(file, call, 0, "name"), DROP_TABLE)
        elif call.name == "RenameTable":
            schema = file.literal(call.given(None, "newSchema")) or ""
            change(
                file, at, _table(file, call, 0, "name"), RENAME_TABLE, "", f"{schema}.{new or name}"
            )
        elif call.name == "Column":
            start = call.node.start_byte
            if member := _MEMBER.search(file.lowering.source, max(start - 200, 0), start):
                change(file, at, created, ADD, name or member[1].decode(), written)
        elif call.name in _ACTIONS:
            file.add(TableUse(at, table := _table(file, call, 1, "table"), True))
            change(file, at, table, _ACTIONS[call.name], name, new or written)
        elif other := file.string(call.given(None, "principalTable")):
            owner = created if call.name == "ForeignKey" else _table(file, call, 1, "table")
            file.add(TableUse(at, other, False, owner))


def _table(file: Code, call: Call, position: int, keyword: str) -> Text:
    return (
        *file.string(call.given(None, "schema")),
        ".",
        *file.string(call.given(position, keyword)),
    )
