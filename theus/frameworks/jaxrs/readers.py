from theus.entities.classes import classes_of, methods_of, place_of, type_ref
from theus.entities.facts import HOLE, Text
from theus.entities.routes.bases import BasePath
from theus.entities.routes.controllers import Action, Controller, Locator
from theus.entities.routes.facts import METHODS, Request
from theus.entities.routes.paths import without_last_slash
from theus.entities.shapes import Call
from theus.entities.source import Code
from theus.extract.scopes import DraftDeclaration
from theus.frameworks.jvm_annotations import annotations_of, is_abstract

_NAME = "jaxrs"


def read_code(file: Code) -> None:
    for draft in classes_of(file):
        marks = annotations_of(draft.node)
        if application := marks.get("ApplicationPath"):
            file.add(BasePath(place_of(draft), _NAME, _path(file, application) or ()))
        else:
            _resource(file, draft, _path(file, marks.get("Path")), "RegisterRestClient" in marks)


def _resource(file: Code, draft: DraftDeclaration, prefix: Text | None, is_client: bool) -> None:
    ref, overrides = file.declared(draft), {}
    for method in methods_of(file, draft):
        marks, at, handler = annotations_of(method.node), place_of(method), file.declared(method)
        path, verbs = _path(file, marks.get("Path")), tuple(m for m in METHODS if m in marks)
        if verbs and is_client:
            file.add(Request(at, 0, verbs[0], (HOLE, "/", *(prefix or ()), "/", *(path or ()))))
        elif verbs:
            file.add(Action(at, ref, method.name, verbs, path or (), handler))
        elif path is not None and method.scope and method.scope.result:
            file.add(Locator(at, ref, path, type_ref(file, method.scope.result)))
        else:
            overrides[method.name] = at, handler
    prefixes, bases = [] if prefix is None else [prefix], file.bases(draft.name_node or draft.node)
    controller = Controller(
        place_of(draft), _NAME, ref, bases, prefixes, is_abstract(draft.node), {}, overrides
    )
    controller.needs_prefix = True
    file.add(controller)


def _path(file: Code, mark: Call | None) -> Text | None:
    return without_last_slash(file.string(mark.given(0, "value"))) if mark else None
