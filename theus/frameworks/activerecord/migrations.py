"""Migrations and `schema.rb`."""

import re

from inflection import pluralize, singularize

from theus.entities.classes import calls_at
from theus.entities.facts import Text
from theus.entities.shapes import Call, entries_of
from theus.entities.source import Code
from theus.entities.tables.facts import (
    ADD,
    ALTER,
    DROP,
    DROP_TABLE,
    MIGRATION,
    RENAME,
    RENAME_TABLE,
    SCHEMA,
    Dump,
    TableUse,
)
from theus.entities.tables.migrations import change, create_table
from theus.languages.readers import text_of

_OPERATIONS = re.compile(
    rb"\b(?:(?:create|drop|change|rename)_(?:join_)?table|create_view"
    rb"|(?:add|remove|rename|change)_(?:column\w*|index|reference|belongs_to|foreign_key"
    rb"|timestamps|check_constraint))\b|\b(?:t|table)\.\w+"
)
_VERSION = re.compile(r"define\(:?version(?::| =>) ([\d_]+)")
_UNDOING = re.compile(rb"\.down\b")
_ACTIONS = {"add": ADD, "remove": DROP, "rename": RENAME, "change": ALTER}
_NOT_COLUMNS = re.compile(r"index|key$|constraint|^change_|\?$")
_REFERENCES = ("references", "belongs_to", "reference")


def read_migration(file: Code) -> None:
    rank = MIGRATION if "ActiveRecord::Migration" in file.text else SCHEMA
    if rank == SCHEMA and (version := _VERSION.search(file.text)):
        file.add(Dump((int(version[1].replace("_", "")),)))
    # The table whose block the calls are in, and the byte where that ends.
    current: tuple[Text, int] = (), 0
    undone = [call.node.byte_range for call in calls_at(file, _UNDOING)]
    for call in calls_at(file, _OPERATIONS):
        at, name = file.at(call.node), file.string(call.given(0))
        if any(start <= call.node.start_byte < end for start, end in undone):
            continue
        if text_of(call.receiver) in ("t", "table"):
            if call.node.start_byte < current[1]:
                _in_block(file, call, current[0])
            continue
        if call.name.endswith("join_table"):
            name = _join_table(file, call)
        if call.name.startswith("create_"):
            _create(file, call, name, rank)
        else:
            file.add(TableUse(at, name, not call.name.startswith("drop_")))
        verb, _, subject = call.name.partition("_")
        if subject.endswith("table"):
            current = name, call.node.end_byte * (verb != "drop")
        if call.name == "rename_table":
            change(file, at, name, RENAME_TABLE, "", file.literal(call.given(1)) or "")
        elif verb == "drop":
            change(file, at, name, DROP_TABLE)
        elif call.name == "add_foreign_key":
            file.add(TableUse(at, file.string(call.given(1)), True, name))
        elif subject in (*_REFERENCES, "column", "columns", "timestamps"):
            _columns(file, call, name, verb, subject, 1)


def _create(file: Code, call: Call, name: Text, rank: int) -> None:
    at, key = file.at(call.node), call.given(None, "primary_key")
    create_table(file, at, name, rank, call.name.rpartition("_")[2])
    if call.name == "create_join_table":
        for other in filter(None, map(file.literal, call.arguments[:2])):
            change(file, at, name, ADD, f"{singularize(other)}_id")
    elif call.name == "create_table" and text_of(call.given(None, "id")) != "false":
        change(file, at, name, ADD, (file.literal(key) or "") if key else "id")


def _in_block(file: Code, call: Call, table: Text) -> None:
    verb, _, subject = call.name.partition("_")
    if _NOT_COLUMNS.search(call.name):
        return
    if verb in ("remove", "rename", "change"):
        _columns(file, call, table, verb, subject or "columns", 0)
    else:
        _columns(file, call, table, "add", call.name, 0)


def _columns(file: Code, call: Call, table: Text, verb: str, subject: str, first: int) -> None:
    """`subject` is a type, or a word such as `column`. The names start at `first`."""
    at, given = file.at(call.node), [file.literal(each) or "" for each in call.arguments[first:]]
    names, detail = given, subject
    if subject == "timestamps":
        names, detail = ["created_at", "updated_at"], "datetime"
    elif subject in _REFERENCES:
        ends = ("_id", "_type") if "polymorphic" in call.keywords else ("_id",)
        names, detail = [name + end for name in given for end in ends], ""
        if verb == "add":
            _reference(file, call, first, table)
    elif subject == "column" or verb in ("rename", "change"):
        names, detail = given[:1], "".join(given[1:2])
    for name in names:
        change(file, at, table, _ACTIONS[verb], name, detail)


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
