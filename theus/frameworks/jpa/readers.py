import re
from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.classes import classes_of, fields_of, place_of, type_ref
from theus.entities.facts import Text
from theus.entities.shapes import line_of, short_text
from theus.entities.source import Code
from theus.entities.strings import is_string
from theus.entities.tables.facts import Field, Model, ModelUse, Naming, Relation
from theus.extract.scopes import DraftDeclaration
from theus.frameworks.jvm_annotations import annotations_of, modifiers_of
from theus.languages.readers import child_of, text_of

_FAMILY, _SPRING = "jpa", "spring"
_IMPORT = re.compile(r"import (?:javax|jakarta)\.persistence\.|@(?:javax|jakarta)\.persistence\.")
_REPOSITORY = re.compile(r"[\w.]*Repository(?:Base)?\s*<\s*([\w.]+)")
_SHORT_QUERY = re.compile(rb'"\s*(?:from|FROM)\s+(?:\w+\.)*([A-Z]\w*)')
_CLASS_NAME = re.compile(r"\b[A-Z]\w*")
_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z][a-z\d])")
_TO_ONE, _TO_MANY = ("ManyToOne", "OneToOne"), ("OneToMany", "ManyToMany")
_NOT_STORED = frozenset((*_TO_MANY, "Transient", "ElementCollection", "Formula", "JoinTable"))
_JOIN_ENDS = ("joinColumns", "inverseJoinColumns")
_NAMED = re.compile(r'\bname\s*=\s*"([^"]+)"')
_BODIES = ("class_body", "primary_constructor")
_TYPES = ("user_type", "nullable_type", "variable_declaration")


def read_code(file: Code) -> None:
    if "import org.springframework." in file.text:
        file.add(Naming(_FAMILY, _SPRING))
    has_entities = bool(_IMPORT.search(file.text))
    for draft in classes_of(file):
        if has_entities:
            _entity(file, draft)
        for base in draft.bases:
            if found := _REPOSITORY.match(text_of(base)):
                name = found[1].rpartition(".")[2]
                file.add(ModelUse(file.at(base), _FAMILY, name, ref=_argument(file, base)))
    root = file.root
    for query in _SHORT_QUERY.finditer(file.lowering.source) if "Query" in file.text else ():
        node = root.descendant_for_byte_range(*query.span(1))
        if node and is_string(node):
            file.add(ModelUse(file.at(node), _FAMILY, query[1].decode()))


def _argument(file: Code, base: Node) -> int:
    given = child_of(base, "type_arguments")
    first = given and given.named_child(0)
    if first and first.type == "type_projection":
        first = first.named_child(0)
    return type_ref(file, first) if first else 0


def _annotations(node: Node) -> dict[str, dict[str, Node]]:
    """The named arguments of each annotation."""
    return {name: mark.keywords for name, mark in annotations_of(node).items()}


def _entity(file: Code, draft: DraftDeclaration) -> None:
    annotations = _annotations(draft.node)
    if not {"Entity", "MappedSuperclass", "Embeddable"} & annotations.keys():
        return
    alias = file.literal(annotations.get("Entity", {}).get("name")) or ""
    table = annotations.get("Table", {})
    # Spring respells a name that is given, too.
    name = file.literal(table.get("name"))
    strategy = text_of(annotations.get("Inheritance", {}).get("strategy"))
    default = name or alias or draft.name
    file.add(
        Model(
            place_of(draft),
            _FAMILY,
            draft.name,
            file.declared(draft),
            tuple(type_ref(file, base) for base in draft.bases),
            is_root=True,
            is_abstract="Entity" not in annotations,
            table=() if name else file.string(table.get("name")),
            schema=file.literal(table.get("schema")) or "",
            shares=True,
            splits=strategy.endswith(("JOINED", "TABLE_PER_CLASS")),
            defaults={"": default, _SPRING: _WORD_START.sub("_", default)},
            alias=alias,
            relations=tuple(_relations(file, draft)),
            fields=tuple(_fields(file, draft)),
        )
    )


def _relations(file: Code, draft: DraftDeclaration) -> Iterator[Relation]:
    bodies = (part for part in draft.node.named_children if part.type in _BODIES)
    for member in (member for body in bodies for member in body.named_children):
        annotations = _annotations(member)
        kind = next((name for name in (*_TO_ONE, *_TO_MANY) if name in annotations), None)
        written = member.child_by_field_name("type") or next(
            (part for part in member.named_children if part.type in _TYPES), None
        )
        target = annotations[kind].get("targetEntity") if kind else None
        if kind and written and (names := _CLASS_NAME.findall(text_of(target or written))):
            joined: Text = file.string(annotations.get("JoinTable", {}).get("name"))
            holds_key = kind in _TO_ONE and "mappedBy" not in annotations[kind]
            line = line_of(written)
            relation = Relation(line, name=names[-1], holds_key=holds_key, join_table=joined)
            ends = (annotations.get("JoinTable", {}).get(key) for key in _JOIN_ENDS)
            relation.join_columns = tuple(n for end in ends for n in _NAMED.findall(text_of(end)))
            yield relation


def _fields(file: Code, draft: DraftDeclaration) -> Iterator[Field]:
    for member in fields_of(file, draft):
        holder = member.node.parent if member.node.type.startswith("variable_") else member.node
        marks, name = _annotations(holder or member.node), member.name
        words = {text_of(each) for each in modifiers_of(holder or member.node)}
        if words & {"static", "transient"} or not _NOT_STORED.isdisjoint(marks):
            continue
        written = next((each.type for each in member.origins if each.type), None)
        to_one = next((marks[kind] for kind in _TO_ONE if kind in marks), None)
        if to_one is not None and ("mappedBy" in to_one or "MapsId" in marks):
            continue
        given = (marks.get("JoinColumn") or marks.get("Column") or {}).get("name")
        column = file.literal(given) or name + "_id" * (to_one is not None)
        respelled = {_SPRING: _WORD_START.sub("_", column)}
        field = Field(place_of(member), column, short_text(written), respelled=respelled, name=name)
        if written and ("Embedded" in marks or "EmbeddedId" in marks):
            field.ref, field.prefix = type_ref(file, written), ""
        yield field
