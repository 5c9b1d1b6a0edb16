import re

from theus.entities.classes import calls_at
from theus.entities.facts import Text
from theus.entities.messages import Consumer, Dispatch
from theus.entities.shapes import call_of
from theus.entities.source import Code

_FAMILY = "celery"
_TASK = re.compile(rb"@(?:[\w.]*\.)?(?:shared_|periodic_)?task\b")
_SENDS = re.compile(
    rb"(?:\.(?:delay|apply_async|apply|si?|subtask|starmap|chunks|send_task)(?:_on_commit)?"
    rb"|signature)(?=\()"
)


def read_code(file: Code) -> None:
    for found in _TASK.finditer(file.lowering.source):
        mark = file.root.named_descendant_for_byte_range(*found.span())
        if mark is None or mark.type != "decorator":
            continue
        call, at, own = call_of(mark.named_child(0)), file.at(mark), file.symbol(mark)
        if given := call and call.given(None, "name"):
            names: tuple[Text, ...] = (file.string(given),)
        else:
            # Which folder the module's name starts from is not known.
            parts = [*file.path.removesuffix(".py").removesuffix("/__init__").split("/"), at.source]
            names = tuple((".".join(parts[start:]),) for start in range(len(parts) - 1))
        file.add(Consumer(at, _FAMILY, own, own, names))
    for call in calls_at(file, _SENDS):
        at, name = file.at_name(call), file.string(call.given(0, "name"))
        if call.name in ("send_task", "signature"):
            file.add(Dispatch(at, _FAMILY, name=name))
        if call.name != "send_task" and call.receiver:
            file.add(Dispatch(at, _FAMILY, file.ref(call.receiver)))
