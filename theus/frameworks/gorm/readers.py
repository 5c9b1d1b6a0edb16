import re

from inflection import pluralize, singularize, underscore
from tree_sitter import Node

from theus.entities.classes import calls_at, classes_of, place_of, type_ref
from theus.entities.facts import At
from theus.entities.shapes import bare, line_of
from theus.entities.source import Code
from theus.entities.tables.facts import Field, Model, Registration, Relation, TableUse
from theus.extract.scopes import FILE, FUNCTION, DraftDeclaration
from theus.frameworks.go_handlers import listed
from theus.languages.readers import children, text_of

_FAMILY = "gorm"
_MIGRATE = re.compile(rb"\.(?:AutoMigrate|CreateTable)(?=\()")
_TABLE = re.compile(rb"\.Table(?=\()")
_TAG = re.compile(r'(?:gorm|sql):"([^"]*)"')
_BASE_COLUMNS = ("id", "created_at", "updated_at", "deleted_at")
_KEYS = ("primarykey", "primary_key")
_WRAPPING = ("pointer_type", "slice_type")


def read_code(file: Code) -> None:
    structs = [
        d
        for d in classes_of(file)
        if d.kind == "struct" and d.home.enclosing(FUNCTION).kind == FILE
    ]
    for draft in structs:
        _model(file, draft)
    for draft in file.lowering.binder.drafts:
        if draft.name == "TableName" and draft.owner and draft.scope and "gorm" in file.text:
            table = file.string(next(iter(draft.scope.returns), None))
            file.add(
                Registration(place_of(draft), _FAMILY, type_ref(file, _element(draft.owner)), table)
            )
    for call in calls_at(file, _MIGRATE):
        for given in call.arguments:
            spread = given.named_child(0) if given.type == "variadic_argument" else None
            for each in listed(file.value(spread)) if spread else [given]:
                file.add(Registration(file.at(each), _FAMILY, file.class_of(bare(each))))
    for call in calls_at(file, _TABLE):
        if name := (file.literal(call.given(0)) or "").partition(" ")[0]:
            file.add(TableUse(file.at_name(call), (name,)))


def _model(file: Code, draft: DraftDeclaration) -> None:
    model = Model(place_of(draft), _FAMILY, draft.name, file.declared(draft), takes_settings=False)
    model.defaults = {"": pluralize(_snake(draft.name))}
    for declaration in children(draft.body):
        if kind := declaration.child_by_field_name("type"):
            _declaration(file, model, declaration, kind)
    # What is there to be embedded has no table, unless it is migrated.
    model.is_abstract = bool(re.fullmatch(r"\w*Base\w*|Model|Common\w*", draft.name))
    file.add(model)


def _declaration(file: Code, model: Model, declaration: Node, kind: Node) -> None:
    tag = _TAG.search(text_of(declaration.child_by_field_name("tag")))
    pairs = (each.partition(":") for each in (tag[1].split(";") if tag else ()))
    settings = {key.strip().lower(): value for key, _, value in pairs}
    names, line = declaration.children_by_field_name("name"), line_of(declaration)
    element, ref = _element(kind), type_ref(file, _element(kind))
    model.is_root |= not settings.keys().isdisjoint(_KEYS)
    if "-" in settings or settings.get("->") == "":
        return
    if not names and text_of(element) == "gorm.Model":
        model.is_root = True
        model.fields += tuple(
            Field(At(model.at.source, line, line), each) for each in _BASE_COLUMNS
        )
    elif not names or "embedded" in settings:
        prefix = settings.get("embeddedprefix", "")
        model.fields += (Field(file.at(declaration), "-", ref=ref, prefix=prefix),)
        model.bases += () if names else (ref,)
    for node in () if "embedded" in settings else names:
        if not (name := text_of(node))[0].isupper():
            continue
        is_stored = "serializer" in settings or "type" in settings or text_of(element) == "byte"
        is_list = "[]" in text_of(kind) and not is_stored
        if not is_stored and text_of(element).rpartition(".")[2][0].isupper():
            relation = Relation(line, ref, holds_key=not is_list, spreads=True)
            if joined := settings.get("many2many"):
                own, other = _snake(model.name), _snake(text_of(element).rpartition(".")[2])
                other = singularize(_snake(name)) if other == own else other
                relation.join_table, relation.join_columns = (joined,), (f"{own}_id", f"{other}_id")
            model.relations += (relation,)
        if not is_list:
            column = settings.get("column") or _snake(name)
            field = Field(file.at(node), column, text_of(kind), 0 if is_stored else ref, name=name)
            model.fields += (field,)


def _element(written: Node) -> Node:
    while written.type in _WRAPPING and (inner := children(written)):
        written = inner[-1]
    return written


def _snake(name: str) -> str:
    """An initialism stays one word in the plural too."""
    return underscore(re.sub(r"(ID|URL|IP)s\b", lambda found: found[1].title() + "s", name))
