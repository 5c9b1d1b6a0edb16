import posixpath
import re
from collections.abc import Iterator

from theus.entities.classes import (
    calls_at,
    classes_of,
    fields_of,
    members_of,
    place_of,
    settings_of,
    type_ref,
)
from theus.entities.shapes import Call, call_of, line_of
from theus.entities.source import Code
from theus.entities.tables.facts import Field, Model, ModelUse, Prefix, Relation
from theus.extract.scopes import FILE, FUNCTION, DraftDeclaration
from theus.languages.readers import text_of

_FAMILY = "django"
_MODELS_PATH = re.compile(r"(?:^|/)models(?:\.py$|/)")
_IMPORTS_MODELS = re.compile(r"models(?:(?:\.\w+)? import |(?<=import models)\b)")
_ROOT = re.compile(
    r"django\.(?:contrib\.gis\.)?db\.models\.(?:base\.)?Model$"
    r"|django\.contrib\.\w+\.(?:models|base_user|base_session)\.(?!\w*Manager|Anonymous)\w+$"
    r"|(?:model_utils|django_extensions\.db|mptt|polymorphic)\.models\.\w+Model$"
    r"|wagtail\.(?:core\.)?models\.(?:Page|Orderable)$"
)
_FIELD = re.compile(r"django\.(?:contrib\.gis\.)?db\.models\.[\w.]*(?:Field|ForeignKey)$")
_KEYS = ("ForeignKey", "OneToOneField", "ParentalKey")
_NOT_STORED = re.compile(r"ManyToMany|^Generic(?!IP)|^Serializer|^Monitor$")
_OPERATION = re.compile(
    rb"\.(?:(?:Create|Delete|Rename)Model|Alter(?:Model\w+|\w+Together|OrderWithRespectTo)"
    rb"|(?:Add|Remove|Alter|Rename)(?:Field|Index|Constraint))(?=\()"
)
_GET_MODEL = re.compile(rb"get_model(?=\()")


def read_code(file: Code) -> None:
    folder, name = posixpath.split(file.path)
    if "get_model(" in file.text:
        _lookups(file)
    if "migrations.Migration" in file.text:
        _operations(file)
    elif name == "apps.py":
        _configuration(file, folder)
    elif found := _MODELS_PATH.search(file.path):
        _assume_app(file, file.path[: found.start()])
        _models(file)
    elif "models" in name or (_IMPORTS_MODELS.search(file.text) and "django" in file.text):
        _models(file)


def _folders(path: str) -> tuple[str, ...]:
    """An app is the nearest folder that is one."""
    parts = path.split("/")
    return tuple("/".join(parts[:size]) for size in range(len(parts) - 1, -1, -1))


def _assume_app(file: Code, folder: str) -> None:
    if folder:
        file.add(Prefix(_FAMILY, folder, f"{posixpath.basename(folder)}_", is_assumed=True))


def _configuration(file: Code, folder: str) -> None:
    for draft in classes_of(file):
        if any(text_of(base).endswith("Config") for base in draft.bases):
            settings = settings_of(file, draft)
            name = file.literal(settings.get("name")) or ""
            if label := file.literal(settings.get("label")) or name.rpartition(".")[2]:
                file.add(Prefix(_FAMILY, folder, f"{label}_"))
                return


def _models(file: Code) -> None:
    found = [
        _model(file, draft)
        for draft in classes_of(file)
        # A class in a function is made for one test, and has no table.
        if draft.bases and draft.name != "Meta" and draft.home.enclosing(FUNCTION).kind == FILE
    ]
    for model in filter(None, found):
        file.add(model)


def _model(file: Code, draft: DraftDeclaration) -> Model | None:
    spelled = [file.qualified(base) for base in draft.bases]
    is_root = any(map(_ROOT.match, spelled))
    if not is_root and all(name.startswith(("django.", "unittest.")) for name in spelled):
        return None
    calls = {
        name: call for name, value in settings_of(file, draft).items() if (call := call_of(value))
    }
    is_root = is_root or (
        # Its base may be a model from a package.
        any("." in name and not name.startswith("django.") for name in spelled)
        and any(_is_column(file, name, call) for name, call in calls.items())
    )
    meta = next((member for member in members_of(file, draft) if member.name == "Meta"), None)
    options = settings_of(file, meta) if meta else {}
    label, keys = file.literal(options.get("app_label")), _folders(file.path)
    relations = (_relation(file, name, call) for name, call in calls.items())
    return Model(
        place_of(draft),
        _FAMILY,
        draft.name,
        file.declared(draft),
        tuple(type_ref(file, base) for base in draft.bases),
        is_root,
        is_abstract=text_of(options.get("abstract")) == "True",
        takes_settings=meta is None or bool(meta.bases),
        table=file.string(options.get("db_table")),
        shares=text_of(options.get("proxy")) == "True",
        defaults={"": draft.name.lower()},
        prefix=label and f"{label}_",
        prefix_keys=keys,
        relations=tuple(filter(None, relations)),
        fields=() if file.is_test else tuple(_fields(file, draft, calls)),
        implicit_key="" if any("primary_key" in call.keywords for call in calls.values()) else "id",
        parent_key=""
        if any("parent_link" in c.keywords for c in calls.values())
        else "{other}_ptr_id",
    )


def _fields(file: Code, draft: DraftDeclaration, calls: dict[str, Call]) -> Iterator[Field]:
    for member in fields_of(file, draft):
        call = calls.get(member.name)
        is_key = call is not None and call.name.endswith(_KEYS)
        if call and (is_key or call.name.endswith("Field")) and not _NOT_STORED.search(call.name):
            column = file.literal(call.given(None, "db_column")) or member.name + "_id" * is_key
            yield Field(place_of(member), column, call.name, name=member.name)


def _is_column(file: Code, name: str, call: Call) -> bool:
    """An expression has a field too, for the type of its result."""
    return not name.endswith("output_field") and bool(_FIELD.match(file.qualified(call.node)))


def _relation(file: Code, field: str, call: Call) -> Relation | None:
    is_many = call.name.endswith("ManyToManyField")
    if not (is_many or call.name.endswith(_KEYS)) or call.name.startswith("Generic"):
        return None
    relation = Relation(line_of(call.node), holds_key=not is_many)
    other = call.given(0, "to")
    if (written := file.literal(other)) is None:
        relation.ref = file.ref(other)
    elif written != "self":
        label, _, relation.name = written.rpartition(".")
        relation.prefix = label and f"{label}_"
    if is_many and "through" not in call.keywords:
        relation.join_table = file.string(call.given(None, "db_table"))
        relation.join_suffix = f"_{field}"
        ends = ("from_{own}_id", "to_{own}_id") if written == "self" else ("{own}_id", "{other}_id")
        ends = (ends[0], "user_id") if text_of(other).endswith("AUTH_USER_MODEL") else ends
        relation.join_columns = ("id", *ends)
    return relation


def _operations(file: Code) -> None:
    keys = _folders(file.path)[1:2]
    for call in calls_at(file, _OPERATION):
        given = call.given(1, "new_name") if call.name == "RenameModel" else None
        name = file.literal(given or call.given(0, "model_name", "name"))
        if name and file.qualified(call.node).startswith("django."):
            file.add(ModelUse(file.at(call.node), _FAMILY, name, None, keys, changes_table=True))


def _lookups(file: Code) -> None:
    for call in calls_at(file, _GET_MODEL):
        given = (call.given(0, "app_label"), call.given(1, "model_name"))
        label, _, name = ".".join(filter(None, map(file.literal, given))).partition(".")
        if name:
            file.add(ModelUse(file.at(call.node), _FAMILY, name, f"{label}_"))
