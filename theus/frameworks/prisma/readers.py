import re
from collections.abc import Iterator

from theus.entities.classes import calls_at
from theus.entities.facts import At
from theus.entities.shapes import entries_of
from theus.entities.source import Code, Source
from theus.entities.tables.facts import Field, Model, ModelUse, Relation
from theus.languages.readers import text_of

_FAMILY = "prisma"
_OPENING = re.compile(r"\s*(?:model|view)\s+(\w+)\s*\{")
_SETTING = re.compile(r'\s*@@(map|schema)\(\s*(?:name:\s*)?"([^"]+)"')
_FIELD = re.compile(r"\s*(\w+)\s+(\w+)")
_MAPPED = re.compile(r'(?<!@)@map\(\s*(?:name:\s*)?"([^"]+)"')
_SCALARS = frozenset(
    ("String", "Int", "BigInt", "Float", "Decimal", "Boolean", "DateTime", "Json")
) | {"Bytes", "Unsupported"}
_CALLS = re.compile(
    rb"\.(?:find(?:Many|Unique|First)|(?:create|update|delete)(?:Many)?|upsert|count|aggregate"
    rb"|groupBy)(?:OrThrow|AndReturn)?(?=[(<])"
)
_OWN_METHOD = re.compile(r"find|\w+Many")
_CLIENT = re.compile(r"(?i:prisma)|(?:^|\.)_?(?:db|tx|trx|database|transaction)$")
_CLIENT_SIZE = 80


def read(file: Source) -> None:
    if file.language == "prisma":
        for model in _models(file.text):
            file.add(model)


def _models(text: str) -> Iterator[Model]:
    model: Model | None = None
    relations: list[Relation] = []
    # A schema may be in several files, so a type is known for a column's only if it is in this one.
    stored = _SCALARS | set(re.findall(r"(?m)^\s*(?:enum|type)\s+(\w+)", text))
    for number, written in enumerate(text.split("\n"), 1):
        line = written.partition("//")[0]
        if opening := _OPENING.match(line):
            at, name, relations = At("", number, number), opening[1], []
            model = Model(at, _FAMILY, name, is_root=True, table=(name,))
        elif model is None:
            continue
        elif line.lstrip().startswith("}"):
            model.at, model.relations = At("", model.at.line, number), tuple(relations)
            yield model
            model = None
        elif setting := _SETTING.match(line):
            if setting[1] == "map":
                model.table = (setting[2],)
            else:
                model.schema = setting[2]
        elif (field := _FIELD.match(line)) and "fields:" in line:
            relations.append(Relation(number, name=field[2]))
        elif field and (field[2] in stored or "@default" in line or "@map" in line):
            column = (_MAPPED.search(line) or field)[1]
            model.fields += (Field(At("", number, number), column, field[2], name=field[1]),)


def read_code(file: Code) -> None:
    for call in calls_at(file, _CALLS):
        if call.receiver is None or call.receiver.type != "member_expression":
            continue
        owner, name = map(call.receiver.child_by_field_name, ("object", "property"))
        client = text_of(owner)[-_CLIENT_SIZE:]
        options = entries_of(call.given(0))[1]
        # Many objects can `create`, so such a call needs the client's name or its options.
        is_own = _OWN_METHOD.match(call.name) or "where" in options or "data" in options
        # The client's members start in lower case, and the models of other mappers in capitals.
        if name is None or text_of(name)[:1].isupper():
            continue
        if _CLIENT.search(client) or (is_own and not client.endswith(".query")):
            file.add(ModelUse(file.at(name), _FAMILY, text_of(name)))
