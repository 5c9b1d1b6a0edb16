import re
from bisect import bisect_left
from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.classes import (
    calls_at,
    classes_of,
    fields_of,
    is_in_body,
    members_of,
    place_of,
    settings_of,
    type_ref,
)
from theus.entities.facts import At, Text
from theus.entities.shapes import Call, call_of, entries_of, items_of, line_of, short_text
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
    Field,
    Model,
    ModelBase,
    Relation,
    Revision,
    TableUse,
)
from theus.entities.tables.migrations import change, create_table
from theus.extract.scopes import DraftDeclaration
from theus.languages.readers import text_of

_FAMILY = "sqlalchemy"
_LOWER, _SNAKE = "lower", "snake"
_PACKAGES = ("sqlalchemy.", "sqlmodel.", "flask_sqlalchemy.")
_BASES = re.compile(rb"(?:declarative_base|generate_base|SQLAlchemy)(?=\()")
_TABLES = re.compile(rb"Table(?=\()")
_KEYS = re.compile(rb"(?:ForeignKey(?:Constraint)?|relationship|Field)(?=\()")
_OPERATIONS = re.compile(rb"(?:op|batch)\.\w+(?=\()")
_REVISION = re.compile(r"(?m)^((?:down_)?revision)\b[^=\n]*= (\([^()]*\)|.*)")
_COLUMNS = ("Column", "mapped_column")
_COLUMN = re.compile(r"(?:Column|mapped_column)\(|Mapped\[")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")
_TABLE_FIRST = frozenset(("drop_table", "rename_table", "batch_alter_table")) | {
    *("add_column", "drop_column", "alter_column", "create_table_comment"),
}
_TABLE_SECOND = frozenset(("create_index", "drop_index", "drop_constraint")) | {
    *("create_unique_constraint", "create_check_constraint", "create_primary_key"),
}


class _Keys:
    """The file's foreign keys and relationships, by where they are."""

    def __init__(self, file: Code) -> None:
        calls = calls_at(file, _KEYS)
        self._all = [key for call in calls if (key := _relation(file, call))]
        self._all.sort(key=lambda key: key.line)

    def within(self, at: At) -> tuple[Relation, ...]:
        first, last = (
            bisect_left(self._all, line, key=lambda key: key.line)
            for line in (at.line, at.end_line + 1)
        )
        return tuple(self._all[first:last])


def read_code(file: Code) -> None:
    keys = _Keys(file)
    for call in calls_at(file, _BASES):
        if call.name == "SQLAlchemy" or "sqlalchemy" in file.text:
            naming = _SNAKE if call.name == "SQLAlchemy" else ""
            file.add(ModelBase(file.at(call.node), file.track(call.node), _FAMILY, naming))
    for draft in classes_of(file):
        _model(file, draft, keys)
    for call in calls_at(file, _TABLES):
        is_ours = file.qualified(call.node).startswith(_PACKAGES) or (
            text_of(call.receiver) == "db" and "db.Column(" in text_of(call.node)
        )
        if call.name == "Table" and is_ours:
            _table(file, call, keys, SCHEMA)
    if "alembic" in file.text:
        _migration(file, keys)


def _relation(file: Code, call: Call) -> Relation | None:
    line = line_of(call.node)
    if call.name == "relationship":
        name = file.literal(call.given(0, "argument"))
        return Relation(line, name=name.rpartition(".")[2], holds_key=False) if name else None
    if call.name == "ForeignKeyConstraint":
        column = next(iter(items_of(call.given(1, "refcolumns"))), None)
    else:
        column = call.given(0 if call.name == "ForeignKey" else None, "column", "foreign_key")
    if column and column.type == "attribute":
        return Relation(line, file.ref(column.child_by_field_name("object")))
    table = (file.literal(column) or "").rpartition(".")[0]
    return Relation(line, table=(table,)) if table else None


def _model(file: Code, draft: DraftDeclaration, keys: _Keys) -> None:
    at, settings = place_of(draft), settings_of(file, draft)
    body, spelled = text_of(draft.node), [file.qualified(base) for base in draft.bases]
    ours = [name.rpartition(".")[2] for name in spelled if name.startswith(_PACKAGES)]
    is_base = any(name.startswith("DeclarativeBase") for name in ours) or any(
        "as_declarative" in text_of(each) for each in _decorators(draft)
    )
    given = settings.get("__tablename__")
    table = file.string(given) if text_of(given) != "None" else ()
    if whole := call_of(file.value(settings.get("__table__"))):
        table = _name(file, whole, 0, "name")
    naming, has_columns = _naming(file, draft), bool(_COLUMN.search(body))
    is_sqlmodel = text_of(_class_keywords(draft).get("table")) == "True"
    if not (draft.bases or has_columns or naming or is_base):
        return
    is_mapped = bool(draft.bases) or any("mapped" in text_of(d) for d in _decorators(draft))
    holders = [
        b.child_by_field_name("object") for b in draft.bases if text_of(b).endswith(".Model")
    ]
    is_data = "SQLModel" in ours or ("sqlmodel" in file.text and not has_columns and not table)
    file.add(
        Model(
            at,
            _FAMILY,
            draft.name,
            file.declared(draft),
            (*(type_ref(file, base) for base in draft.bases), *map(file.ref, holders)),
            is_root=is_base
            or (is_sqlmodel and "sqlmodel" in file.text)
            or (bool(table) and has_columns and is_mapped),
            is_abstract=is_base
            or text_of(settings.get("__abstract__")) == "True"
            or (is_data and not is_sqlmodel),
            table=table,
            schema=_schema(file, settings),
            shares="primary_key" not in body and not is_sqlmodel,
            defaults={_LOWER: draft.name.lower(), _SNAKE: _WORD_START.sub("_", draft.name).lower()},
            naming=naming or (_LOWER if is_sqlmodel else ""),
            relations=keys.within(at),
            fields=tuple(_fields(file, draft, is_sqlmodel or is_data)),
        )
    )


def _fields(file: Code, draft: DraftDeclaration, are_all_stored: bool) -> Iterator[Field]:
    for member in fields_of(file, draft):
        origin = member.origins[0] if member.origins else None
        if (
            origin is None
            or member.name.startswith("__")
            or not is_in_body(file, draft, member.node)
        ):
            continue
        call, written = call_of(origin.value), text_of(origin.type)
        if call and call.name == "deferred":
            call = call_of(call.given(0))
        column = (call_of(call.given(None, "sa_column")) or call) if call else None
        if column and column.name in _COLUMNS:
            name, kind = _column(file, column)
        elif (
            call
            and call.name != "Field"
            and not (are_all_stored and "elationship" not in call.name)
        ):
            continue
        elif "Mapped[" in written or (are_all_stored and written and "ClassVar" not in written):
            name, kind = "", ""
        else:
            continue
        yield Field(place_of(member), name or member.name, written or kind, name=member.name)


def _column(file: Code, call: Call) -> tuple[str, str]:
    """Its name, if it has one, and its type."""
    name = file.literal(call.given(0, "name")) or ""
    written = short_text(call.given(int(bool(name)), "type_"))
    return name, "" if "ForeignKey" in written else re.sub(r"^(?:\w+\.)+|\(\)$", "", written)


def _add_columns(file: Code, table: Text, given: list[Node]) -> None:
    for call in map(call_of, given):
        if call and call.name in _COLUMNS:
            change(file, file.at(call.node), table, ADD, *_column(file, call))


def _decorators(draft: DraftDeclaration) -> list[Node]:
    around = draft.node if draft.node.type == "decorated_definition" else draft.node.parent
    is_decorated = around is not None and around.type == "decorated_definition"
    return around.named_children[:-1] if around and is_decorated else []


def _class_keywords(draft: DraftDeclaration) -> dict[str, Node]:
    return entries_of(draft.bases[0].parent)[1] if draft.bases else {}


def _naming(file: Code, draft: DraftDeclaration) -> str:
    """How a method `__tablename__` names the tables of heirs; "?" if that is not plain."""
    for member in members_of(file, draft):
        if member.name == "__tablename__" and not member.origins:
            body = text_of(member.node).rstrip()
            if body.endswith("return cls.__name__.lower()"):
                return _LOWER
            return _SNAKE if re.search(r"return [\w.]*snake\w*\(cls.__name__\)$", body) else "?"
    return ""


def _schema(file: Code, settings: dict[str, Node]) -> str:
    for item in items_of(settings.get("__table_args__")):
        if item.type == "dictionary":
            return file.literal(entries_of(item)[1].get("schema")) or ""
    return ""


def _name(file: Code, call: Call, position: int, *keywords: str) -> Text:
    name, schema = file.string(call.given(position, *keywords)), call.given(None, "schema")
    return (*file.string(schema), ".", *name) if schema and name else name


def _table(file: Code, call: Call, keys: _Keys, rank: int) -> None:
    at, name = file.at(call.node), _name(file, call, 0, "name", "table_name")
    if any(keyword.startswith("autoload") for keyword in call.keywords):
        file.add(TableUse(at, name, is_certain=True))
        return
    create_table(file, at, name, rank)
    _add_columns(file, name, call.arguments)
    for key in keys.within(at):
        file.add(TableUse(At(at.source, key.line, key.line), key.table, True, name))


def _operation(file: Code, call: Call, keys: _Keys) -> None:
    at = file.at(call.node)
    if call.name == "create_table":
        _table(file, call, keys, MIGRATION)
    elif call.name == "create_foreign_key":
        source = _name(file, call, 1, "source_table")
        file.add(TableUse(at, source, True))
        file.add(TableUse(at, _name(file, call, 2, "referent_table"), True, source))
    elif call.name in _TABLE_FIRST or call.name in _TABLE_SECOND:
        name = _name(file, call, int(call.name in _TABLE_SECOND), "table_name", "old_table_name")
        file.add(TableUse(at, name, call.name != "drop_table"))
        if call.name == "rename_table":
            change(
                file,
                at,
                name,
                RENAME_TABLE,
                "",
                file.literal(call.given(1, "new_table_name")) or "",
            )
        elif call.name == "drop_table":
            change(file, at, name, DROP_TABLE)
        else:
            _change_column(file, call, name, 1)


def _change_column(file: Code, call: Call, table: Text, position: int) -> None:
    at, column = file.at(call.node), file.literal(call.given(position, "column_name")) or ""
    if call.name == "add_column" and (added := call.given(position, "column")):
        _add_columns(file, table, [added])
    elif call.name == "drop_column":
        change(file, at, table, DROP, column)
    elif call.name == "alter_column":
        written = re.sub(r"^(?:\w+\.)+|\(\)$", "", short_text(call.given(None, "type_")))
        change(file, at, table, ALTER, column, written)
        if new := file.literal(call.given(None, "new_column_name")):
            change(file, at, table, RENAME, column, new)


def _migration(file: Code, keys: _Keys) -> None:
    batch: Text = ()
    for call in calls_at(file, _OPERATIONS):
        if call.name == "batch_alter_table":
            batch = _name(file, call, 0, "table_name")
        if file.qualified(call.node) == f"alembic.op.{call.name}":
            _operation(file, call, keys)
        elif batch:
            _change_column(file, call, batch, 0)
    names = {
        found[1]: re.findall(r"""["']([^"']+)["']""", found[2])
        for found in _REVISION.finditer(file.text)
    }
    if names.get("revision"):
        file.add(Revision(names["revision"][0], tuple(names.get("down_revision", ()))))
