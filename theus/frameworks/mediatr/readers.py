import re

from theus.entities.classes import (
    calls_at,
    classes_of,
    methods_of,
    parameter_class,
    place_of,
)
from theus.entities.messages import Consumer, Dispatch
from theus.entities.source import Code
from theus.languages.readers import text_of

_FAMILY = "mediatr"
_SENDS = re.compile(rb"\.(?:Send|Publish)(?:Async)?(?=[(<])")


def read_code(file: Code) -> None:
    for draft in classes_of(file):
        if any("Handler<" in text_of(base) for base in draft.bases):
            for method in methods_of(file, draft):
                if method.name in ("Handle", "HandleAsync"):
                    message = parameter_class(file, method)
                    file.add(Consumer(place_of(method), _FAMILY, file.declared(method), message))
    for call in calls_at(file, _SENDS):
        file.add(Dispatch(file.at_name(call), _FAMILY, file.class_of(call.given(0))))
