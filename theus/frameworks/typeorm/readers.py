import re

from inflection import underscore
from tree_sitter import Node

from theus.entities.classes import calls_at, classes_of, fields_of, place_of, type_ref
from theus.entities.routes.sending import options_of
from theus.entities.shapes import Call, call_of, items_of, line_of, short_text
from theus.entities.source import Code
from theus.entities.tables.facts import Field, Model, ModelUse, Relation
from theus.extract.scopes import DraftDeclaration
from theus.frameworks.typeorm.migrations import read_migration

_FAMILY = "typeorm"
_ENTITIES = ("Entity", "ViewEntity", "ChildEntity")
_RELATIONS = ("ManyToOne", "OneToOne", "OneToMany", "ManyToMany")
_REPOSITORY = re.compile(
    r"\b(\w+)!?\s*(?::\s*\w*Repository<|=\s*(?:await )?[\w.()]{0,80}?get\w*Repository\()(\w+)"
)


def read_code(file: Code) -> None:
    if "typeorm" in file.text:
        for draft in classes_of(file):
            _entity(file, draft)
    if "QueryRunner" in file.text or "queryRunner" in file.text:
        read_migration(file)
    if held := dict(_REPOSITORY.findall(file.text)):
        names = "|".join(held).encode()
        for call in calls_at(file, re.compile(rb"\b(?:%b)\s*\.\w+" % names)):
            if name := held.get(short_text(call.receiver).removeprefix("this.")):
                file.add(ModelUse(file.at_name(call), _FAMILY, name))


def _decorators(node: Node) -> dict[str, Call]:
    holders = (
        (node, node.parent) if node.parent and node.parent.type == "export_statement" else (node,)
    )
    marks = (each for holder in holders for each in holder.children if each.type == "decorator")
    return {call.name: call for each in marks if (call := call_of(each.named_child(0)))}


def _options(file: Code, call: Call | None) -> dict[str, Node]:
    return options_of(file, call.given(-1)) if call else {}


def _entity(file: Code, draft: DraftDeclaration) -> None:
    marks = _decorators(draft.node)
    mark = next((marks[name] for name in _ENTITIES if name in marks), None)
    options, bases = _options(file, mark), tuple(type_ref(file, base) for base in draft.bases)
    model = Model(place_of(draft), _FAMILY, draft.name, file.declared(draft), bases)
    model.is_root, model.is_abstract = mark is not None, mark is None
    model.shares, model.defaults = "ChildEntity" in marks, {"": underscore(draft.name)}
    if mark and not model.shares:
        first = file.value(mark.given(0))
        model.table = file.string(
            first if first and first.type != "object" else options.get("name")
        )
        model.schema = file.literal(options.get("schema")) or ""
    for member in fields_of(file, draft):
        _member(file, model, member, _decorators(member.node))
    if mark or model.fields or bases:
        file.add(model)


def _member(file: Code, model: Model, member: DraftDeclaration, marks: dict[str, Call]) -> None:
    at, name = place_of(member), member.name
    written = short_text(member.node.child_by_field_name("type")).lstrip(": ")
    kind = next((each for each in _RELATIONS if each in marks), None)
    column = next((call for word, call in marks.items() if word.endswith("Column")), None)
    given = file.literal(_options(file, column).get("name"))
    mark = marks[kind] if kind else column
    first = mark.given(0) if mark else None
    other = first.child_by_field_name("body") if first else None
    if kind:
        holds_key = kind == "ManyToOne" or "JoinColumn" in marks
        relation = Relation(line_of(member.node), file.ref(other), holds_key=holds_key)
        relation.name = file.literal(first) or ""
        if joining := marks.get("JoinTable"):
            options = _options(file, joining)
            relation.join_table = file.string(options.get("name"))
            relation.join_suffix = f"_{underscore(name)}_{{other_table}}"
            relation.join_columns = tuple(
                file.literal(options_of(file, options.get(key)).get("name")) or usual
                for key, usual in (
                    ("joinColumn", "{own_table}Id"),
                    ("inverseJoinColumn", "{other_table}Id"),
                )
            )
        model.relations += (relation,)
        listed = items_of(column.given(0)) if column else []
        keys = [file.literal(options_of(file, each).get("name")) for each in listed] or [None]
        model.fields += tuple(Field(at, key or f"{name}Id", name=name) for key in keys if holds_key)
    elif column and other:
        prefix = _options(file, column).get("prefix")
        start = name if prefix is None else file.literal(prefix) or ""
        model.fields += (Field(at, name, ref=file.ref(other), prefix=start),)
    elif column:
        model.fields += (Field(at, given or name, written, name=name),)
