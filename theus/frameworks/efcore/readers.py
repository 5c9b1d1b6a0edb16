import re

from tree_sitter import Node

from theus.entities.classes import calls_at, classes_of, members_of, place_of, type_ref
from theus.entities.shapes import Call, line_of, short_text
from theus.entities.source import Code
from theus.entities.tables.facts import Field, Model, ModelUse, Registration, Relation
from theus.extract.scopes import DraftDeclaration
from theus.frameworks.efcore.migrations import read_migration
from theus.languages.readers import children, text_of

_FAMILY = "efcore"
_SET = re.compile(rb"\bDbSet<([\w.]+)>\??\s+(\w+)")
_CONFIGURED = re.compile(rb"(?:\.Entity|\bEntityTypeBuilder)<([\w.]+)>")
_SETTINGS = re.compile(rb"\.(?:ToTable|HasColumnName|Ignore|OwnsOne|ComplexProperty)(?=\()")
_SET_USE = re.compile(rb"(?:[cC]ontext|\b_?db|Db|\b_?ctx)\s*\.([A-Z]\w+)\b(?![(<])")
_PROPERTY = re.compile(r"Property\(\w+ => \w+\.(\w+)")
_COLLECTION = re.compile(r"(?:List|Collection|Enumerable|Set)<")
_ARGUMENT = re.compile(r'\b(?:Table|Column)\(\s*"([^"]+)"(?:[^)]*Schema\s*=\s*"([^"]+)")?')


def read_code(file: Code) -> None:
    if "migrationBuilder" in file.text:
        read_migration(file)
    # Generated copies of the model name their entities in strings.
    if "[DbContext(" in file.text or "migrationBuilder" in file.text:
        return
    for draft in classes_of(file):
        if draft.kind == "class":
            _entity(file, draft)
    source, root = file.lowering.source, file.root
    for found in _SET.finditer(source):
        if node := root.named_descendant_for_byte_range(*found.span(1)):
            ref = type_ref(file, node)
            file.add(Registration(file.at(node), _FAMILY, ref, alias=found[2].decode()))
    _configurations(file)
    for found in _SET_USE.finditer(source):
        if (
            node := root.named_descendant_for_byte_range(*found.span(1))
        ) and node.type == "identifier":
            file.add(ModelUse(file.at(node), _FAMILY, found[1].decode()))


def _attributes(node: Node) -> str:
    return " ".join(text_of(part) for part in node.children if part.type == "attribute_list")


def _entity(file: Code, draft: DraftDeclaration) -> None:
    marks, bases = _attributes(draft.node), tuple(type_ref(file, base) for base in draft.bases)
    model = Model(place_of(draft), _FAMILY, draft.name, file.declared(draft), bases, shares=True)
    model.defaults, model.takes_settings = {"": draft.name}, False
    model.is_abstract = "Owned" in marks or any(
        part.text == b"abstract" for part in draft.node.children
    )
    if (table := _ARGUMENT.search(marks)) and "DataAnnotations" in file.text:
        model.is_root, model.table, model.schema = True, (table[1],), table[2] or ""
    for member in members_of(file, draft):
        _property(file, model, member)
    if model.fields or model.relations:
        file.add(model)


def _property(file: Code, model: Model, member: DraftDeclaration) -> None:
    node, name = member.node, member.name
    written, marks = node.child_by_field_name("type"), _attributes(node)
    words = {text_of(part) for part in node.children if part.type == "modifier"}
    if node.type != "property_declaration" or written is None or "NotMapped" in marks:
        return
    if "public" not in words or "static" in words:
        return
    is_set = re.search(r"\b(?:set|init)\b", text_of(node.child_by_field_name("accessors")))
    inner = children(written)[0] if written.type == "nullable_type" else written
    if _COLLECTION.search(text_of(inner)):
        element = children(children(inner)[-1])[-1] if inner.type == "generic_name" else inner
        if element.type != "predefined_type":
            ref = type_ref(file, element)
            model.relations += (
                Relation(line_of(written), ref, holds_key=False, spreads=True, field=name),
            )
            return
    if not is_set:
        return
    ref = type_ref(file, inner) if inner.type in ("identifier", "qualified_name") else 0
    if ref:
        model.relations += (Relation(line_of(written), ref, spreads=True, field=name),)
    column = given[1] if (given := _ARGUMENT.search(marks)) else name
    # A key that is named otherwise is a property of its own.
    key = "" if "ForeignKey" in marks else f"{name}Id"
    model.fields += (Field(place_of(member), column, text_of(written), ref, key, name=name),)


def _configurations(file: Code) -> None:
    """Each setting is of the entity that was named last above it."""
    root, source = file.root, file.lowering.source
    places = (
        (f.start(), root.named_descendant_for_byte_range(*f.span(1)))
        for f in _CONFIGURED.finditer(source)
    )
    waiting = [(start, node) for start, node in places if node][::-1]
    entities = [Registration(file.at(node), _FAMILY, type_ref(file, node)) for _, node in waiting]
    current = None
    for each in entities:
        file.add(each)
    for call in calls_at(file, _SETTINGS) if waiting else ():
        while waiting and waiting[-1][0] < (call.callee or call.node).end_byte:
            waiting.pop()
            current = entities[len(waiting)]
        if current:
            _configure(file, current, call)


def _configure(file: Code, entity: Registration, call: Call) -> None:
    selected = short_text(call.given(0)).rpartition(".")[2].strip('"')
    if call.name == "ToTable" and (name := file.string(call.given(0))):
        entity.table, entity.schema = name, file.literal(call.given(1, "schema")) or ""
    elif call.name == "Ignore":
        entity.columns = entity.columns | {selected: ""}
    elif call.name in ("OwnsOne", "ComplexProperty"):
        entity.embedded += (selected,)
    elif (named := _PROPERTY.findall(short_text(call.receiver, 600))) and (
        column := file.literal(call.given(0))
    ):
        entity.columns = entity.columns | {named[-1]: column}
