import re

from inflection import pluralize, underscore

from theus.entities.classes import calls_at, classes_of, fields_of, place_of, type_ref
from theus.entities.shapes import Call, line_of, short_text
from theus.entities.source import Code
from theus.entities.tables.facts import Model, Relation, TableUse
from theus.extract.scopes import DraftDeclaration
from theus.frameworks.eloquent.migrations import read_migration
from theus.languages.readers import text_of

_FAMILY = "eloquent"
_ROOT = re.compile(
    r"Illuminate\\(?:Database\\Eloquent\\(?:Model|Relations\\\w*Pivot)|Foundation\\Auth\\User)"
    r"|Eloquent"
)
_RELATIONS = re.compile(rb"->(?:belongsTo(?:Many)?|has(?:One|Many))(?=\()")
_BUILDER = re.compile(rb"(?:DB::|->)(?:table|from|(?:left|right|cross)?[jJ]oin)(?=\()")


def read_code(file: Code) -> None:
    if "Schema" in file.text or "schema" in file.text:
        read_migration(file)
    relations = list(calls_at(file, _RELATIONS))
    for draft in classes_of(file):
        if draft.kind == "class" and draft.bases:
            _model(
                file, draft, [c for c in relations if file.at(c.node).source.startswith(draft.key)]
            )
    for call in calls_at(file, _BUILDER):
        if name := (file.literal(call.given(0)) or "").partition(" ")[0]:
            file.add(TableUse(file.at_name(call), (name,), short_text(call.receiver) == "DB"))


def _model(file: Code, draft: DraftDeclaration, relations: list[Call]) -> None:
    base = _imported(file, text_of(draft.bases[0]))
    name = underscore(draft.name)
    declared = (
        each.name_node for each in fields_of(file, draft) if each.name.lstrip("$") == "table"
    )
    element = next((each.parent.parent for each in declared if each and each.parent), None)
    table = element and element.child_by_field_name("default_value")
    file.add(
        Model(
            place_of(draft),
            _FAMILY,
            draft.name,
            file.declared(draft),
            (type_ref(file, draft.bases[0]),),
            is_root=bool(_ROOT.fullmatch(base)),
            is_abstract=any(part.type == "abstract_modifier" for part in draft.node.children)
            or (draft.name in ("Model", "BaseModel") and not table),
            table=file.string(table),
            shares=True,
            defaults={"": name if base.endswith("Pivot") else pluralize(name)},
            relations=tuple(_relation(file, call) for call in relations),
        )
    )


def _imported(file: Code, name: str) -> str:
    spelled = re.escape(name)
    found = re.search(rf"(?m)^use \\?([\w\\]+\\{spelled};|[\w\\]+(?= as {spelled};))", file.text)
    return found[1].removesuffix(";") if found else name.lstrip("\\")


def _relation(file: Code, call: Call) -> Relation:
    written = file.literal(call.given(0)) or text_of(call.given(0)).removesuffix("::class")
    relation = Relation(line_of(call.node), name=written.rpartition("\\")[2])
    relation.holds_key = call.name == "belongsTo"
    if call.name == "belongsToMany" and (joined := file.literal(call.given(1, "table"))):
        relation.join_table = (joined,)
    return relation
