"""The calls of Laravel's schema builder."""

import re

from inflection import pluralize, underscore

from theus.entities.classes import calls_at
from theus.entities.facts import Text
from theus.entities.shapes import Call, items_of, short_text
from theus.entities.source import Code
from theus.entities.tables.facts import ADD, ALTER, DROP, DROP_TABLE, RENAME, RENAME_TABLE, TableUse
from theus.entities.tables.migrations import change, create_table
from theus.languages.readers import text_of

_CALLS = re.compile(
    rb"(?:Schema::|[sS]chema->|\)->)(?:create|table|drop|dropIfExists|rename)(?=\()"
    rb"|\$(?:table|t|blueprint)->\w+(?=\()"
)
# The columns of the methods that need no name. `{}` is their argument.
_IMPLIED = {
    "id": ("id",),
    "timestamps": ("created_at", "updated_at"),
    "datetimes": ("created_at", "updated_at"),
    "softdeletes": ("deleted_at",),
    "remembertoken": ("remember_token",),
    "uuid": ("uuid",),
    "ulid": ("ulid",),
    "morphs": ("{}_type", "{}_id"),
}
_VARIANT = re.compile(
    r"^(?:drop|nullable)|(?:uuid|ulid|numeric)(?=morphs)|tz$|(?<=deletes)datetime"
)
_NOT_COLUMNS = re.compile(
    r"(?i)index$|^(?:drop)?(?:primary|unique|foreign|fulltext)$"
    r"|^(?:engine|charset|collation|comment|temporary|after|create|drop|rename)$"
)


def read_migration(file: Code) -> None:
    # The table whose closure the calls are in, and the byte where that ends.
    current: tuple[Text, int] = (), 0
    for call in calls_at(file, _CALLS):
        at, name = file.at(call.node), file.string(call.given(0))
        if "schema" not in short_text(call.receiver, 200).lower():
            if call.node.start_byte < current[1]:
                _column(file, call, current[0])
        elif call.name == "create":
            current = name, call.node.end_byte
            create_table(file, at, name)
        elif call.name == "table":
            current = name, call.node.end_byte
            file.add(TableUse(at, name, True))
        elif call.name == "rename":
            change(file, at, name, RENAME_TABLE, "", file.literal(call.given(1)) or "")
        else:
            change(file, at, name, DROP_TABLE)


def _column(file: Code, call: Call, table: Text) -> None:
    at, chain = file.at(call.node), _rest_of_statement(file, call)
    given = [file.literal(each) or "" for node in call.arguments for each in items_of(node)]
    if found := re.search(r"""->(?:on|constrained)\(\s*(?:["']([\w.]+)|\))""", chain):
        other = found[1] or pluralize("".join(given[:1]).removesuffix("_id"))
        file.add(TableUse(at, (other,), False, table))
    if _NOT_COLUMNS.search(call.name):
        return
    is_drop, implied = (
        call.name.startswith("drop"),
        _IMPLIED.get(_VARIANT.sub("", call.name.lower())),
    )
    names = given if is_drop else given[call.name == "addColumn" :][:1]
    if call.name.endswith("IdFor") and not given[1:]:
        owner = text_of(call.given(0)).removesuffix("::class").rpartition("\\")[2]
        names = [f"{underscore(owner)}_id"]
    elif call.name.endswith("IdFor"):
        names = given[1:2]
    elif implied and (len(implied) > 1 or not any(given)):
        names = [each.format("".join(given[:1])) for each in implied]
    for name in names:
        if call.name == "renameColumn":
            change(file, at, table, RENAME, name, "".join(given[1:2]))
        else:
            action = DROP if is_drop else ALTER if "->change()" in chain else ADD
            change(file, at, table, action, name, call.name)


def _rest_of_statement(file: Code, call: Call) -> str:
    end = call.node.end_byte
    return file.lowering.source[end : end + 400].partition(b";")[0].decode(errors="replace")
