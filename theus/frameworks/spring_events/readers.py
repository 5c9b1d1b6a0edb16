import re

from theus.entities.classes import (
    calls_at,
    classes_of,
    methods_of,
    parameter_class,
    place_of,
)
from theus.entities.messages import Consumer, Dispatch
from theus.entities.shapes import items_of
from theus.entities.source import Code
from theus.frameworks.jvm_annotations import annotations_of
from theus.languages.readers import text_of
from theus.model.entity_facts import Ref
from theus.model.expressions import TYPE

_FAMILY = "spring"
_MARKS = ("EventListener", "TransactionalEventListener", "ApplicationModuleListener")
_PUBLISH = re.compile(rb"(?:publishEvent|registerEvent)(?=\()")


def read_code(file: Code) -> None:
    for method in (each for draft in classes_of(file) for each in methods_of(file, draft)):
        marks = annotations_of(method.node)
        mark = next((marks[name] for name in _MARKS if name in marks), None)
        if mark is None and method.name != "onApplicationEvent":
            continue
        listed = items_of(mark.given(0, "classes", "value")) if mark else []
        names = (file.lowering.name(re.split(r"[.:]", text_of(n))[0], n, TYPE) for n in listed)
        messages = [file.intern(Ref(name, is_class=True)) for name in names]
        for message in messages or [parameter_class(file, method)]:
            file.add(Consumer(place_of(method), _FAMILY, file.declared(method), message))
    for call in calls_at(file, _PUBLISH):
        file.add(Dispatch(file.at_name(call), _FAMILY, file.class_of(call.given(0))))
