"""Migrations and `schema.rb`."""

import re

from inflection import pluralize

from theus.entities.facts import Text
from theus.entities.shapes import Call, entries_of
from theus.entities.source import Code
from theus.entities.tables.classes import calls_at
from theus.entities.tables.facts import MIGRATION, RENAMING, SCHEMA, Table, TableUse
from theus.languages.readers import text_of

_OPERATIONS = re.compile(
    rb"\b(?:(?:create|drop|change|rename)_(?:join_)?table|create_view|references|belongs_to"
    rb"|(?:add|remove|rename|change)_(?:column\w*|index|reference|belongs_to|foreign_key"
    rb"|timestamps|check_constraint))\b"
)


def read_migration(file: Code) -> None:
    rank = MIGRATION if "ActiveRecord::Migration" in file.text else SCHEMA
    # The table whose block the calls are in, and the byte where that ends.
    current: tuple[Text, int] = (), 0
    for call in calls_at(file, _OPERATIONS):
        at, name = file.at(call.node), file.string(call.given(0))
        if call.name in ("references", "belongs_to"):
            if call.node.start_byte < current[1]:
                _reference(file, call, 0, current[0])
            continue
        if call.name.endswith("join_table"):
            name = _join_table(file, call)
        if call.name.startswith("create_"):
            file.add(Table(at, name, rank, call.name.rpartition("_")[2]))
        else:
            file.add(TableUse(at, name, not call.name.startswith("drop_")))
        if call.name.endswith("_table"):
            current = name, call.node.end_byte
        if call.name == "rename_table":
            file.add(Table(at, file.string(call.given(1)), RENAMING))
        elif call.name == "add_foreign_key":
            file.add(TableUse(at, file.string(call.given(1)), True, name))
        elif call.name in ("add_reference", "add_belongs_to"):
            _reference(file, call, 1, name)


def _reference(file: Code, call: Call, position: int, owner: Text) -> None:
    field, key = file.literal(call.given(position)), call.given(None, "foreign_key")
    if field and "polymorphic" not in call.keywords:
        table = file.literal(entries_of(key)[1].get("to_table")) or pluralize(field)
        is_certain = key is not None and text_of(key) != "false"
        file.add(TableUse(file.at(call.node), (table,), is_certain, owner))


def _join_table(file: Code, call: Call) -> Text:
    if given := call.given(None, "table_name"):
        return file.string(given)
    names = sorted(filter(None, map(file.literal, call.arguments[:2])))
    if len(names) < 2:
        return ()
    # A prefix that both have is written once.
    return (re.sub(r"^(.*_)(.+) \1(.+)", r"\1\2 \3", " ".join(names)).replace(" ", "_"),)
