import re

from inflection import camelize, pluralize, singularize, underscore
from tree_sitter import Node

from theus.entities.classes import calls_at, classes_of, place_of, type_ref
from theus.entities.facts import HOLE
from theus.entities.shapes import Call, call_of, line_of
from theus.entities.source import Code
from theus.entities.tables.facts import Model, Prefix, Relation
from theus.extract.scopes import DraftDeclaration
from theus.frameworks.activerecord.migrations import read_migration
from theus.languages.readers import text_of

_FAMILY = "activerecord"
_ROOTS = ("ActiveRecord::Base", "ApplicationRecord")
_MODULE_PREFIX = re.compile(rb"""def self\.table_name_prefix\b[\s=;()]*["'](\w*)["']""")
_ISOLATE = re.compile(rb"isolate_namespace")
_ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")


def read_code(file: Code) -> None:
    if "ActiveRecord::Migration" in file.text or "ActiveRecord::Schema" in file.text:
        # A class in a migration stands in for a model for that one run.
        read_migration(file)
        return
    for draft in classes_of(file):
        if (base := draft.node.child_by_field_name("superclass")) and base.named_children:
            _model(file, draft, base.named_children[0])
    root = file.root
    for found in _MODULE_PREFIX.finditer(file.lowering.source):
        if node := root.descendant_for_byte_range(found.start(), found.start() + 1):
            file.add(Prefix(_FAMILY, "::".join(_nesting(node)), found[1].decode()))
    for call in calls_at(file, _ISOLATE):
        name = text_of(call.given(0)).removeprefix("::")
        file.add(Prefix(_FAMILY, name, underscore(name.replace("::", "_")) + "_", True))


def _nesting(start: Node) -> list[str]:
    names: list[str] = []
    node: Node | None = start
    while node:
        if node.type in ("class", "module") and node.is_named:
            names[:0] = filter(None, text_of(node.child_by_field_name("name")).split("::"))
        node = node.parent
    return names


def _model(file: Code, draft: DraftDeclaration, base: Node) -> None:
    *outer, name = _nesting(draft.node) or [draft.name]
    default, at = pluralize(underscore(name)), place_of(draft)
    model = Model(at, _FAMILY, name, file.declared(draft), (type_ref(file, base),), shares=True)
    model.is_root = text_of(base).removeprefix("::") in _ROOTS
    model.is_abstract = name == "ApplicationRecord"
    model.defaults, model.qualifier = {"": default}, ".".join(outer)
    model.prefix_keys = tuple("::".join(outer[:size]) for size in range(len(outer), 0, -1))
    body, calls = draft.node.child_by_field_name("body"), []
    for statement in body.named_children if body else ():
        setting, value = map(statement.child_by_field_name, ("left", "right"))
        if text_of(setting) == "self.table_name":
            model.table = _table_name(file, value)
        elif text_of(setting) == "self.abstract_class":
            model.is_abstract = text_of(value) == "true"
        elif statement.type == "identifier" and text_of(statement) == "primary_abstract_class":
            model.is_abstract = True
        elif statement.type == "call" and (call := call_of(statement)):
            calls += [call] if call.name in _ASSOCIATIONS else []
    own = "".join(piece for piece in model.table if isinstance(piece, str)) or default
    model.relations = tuple(filter(None, (_association(file, call) for call in calls)))
    file.add(model)
    if model.is_root and not model.is_abstract:
        file.add(Prefix(_FAMILY, "::".join((*outer, name)), f"{singularize(own)}_", True))


def _table_name(file: Code, value: Node | None) -> tuple[str, ...]:
    """The application's own prefix and suffix are taken to be empty, as they nearly always are."""
    name = file.literal(value) or "".join(
        re.findall(r'^"#\{table_name_prefix\}(\w+)(?:#\{table_name_suffix\})?"$', text_of(value))
    )
    return (name or HOLE,)


def _association(file: Code, call: Call) -> Relation | None:
    field = file.literal(call.given(0))
    if not field or "polymorphic" in call.keywords or "through" in call.keywords:
        return None
    usual = camelize(singularize(field) if call.name.endswith("many") else field)
    name = (file.literal(call.given(None, "class_name")) or usual).rpartition("::")[2]
    relation = Relation(line_of(call.node), name=name)
    relation.holds_key = call.name == "belongs_to"
    if call.name == "has_and_belongs_to_many" and (given := call.given(None, "join_table")):
        relation.join_table = _table_name(file, given)
    return relation
