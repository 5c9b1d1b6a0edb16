import re

from theus.entities.classes import classes_of, methods_of, parameter_class, place_of
from theus.entities.facts import At
from theus.entities.messages import Consumer, Dispatch
from theus.entities.shapes import call_of, items_of, short_text
from theus.entities.source import Code
from theus.model.entity_facts import Ref
from theus.model.expressions import CALLED

_FAMILY = "laravel"
_DISPATCH = re.compile(r"dispatch(?:Sync|Now|If|Unless|AfterResponse|_sync|_now)?")
_OTHERS = {"event": "", "job": "", "chain": "Bus", "batch": "Bus", "withChain": ""} | dict.fromkeys(
    ("push", "pushOn", "later", "laterOn"), "Queue"
)
_FACADES = ("Bus", "Event", "Queue")


def read_code(file: Code) -> None:
    for draft in classes_of(file) if "Listener" in file.text or "Event" in file.text else ():
        for method in methods_of(file, draft) if draft.kind == "class" else ():
            if method.name == "__invoke" or method.name.startswith("handle"):
                message = parameter_class(file, method)
                file.add(Consumer(place_of(method), _FAMILY, file.declared(method), message))
    for captures in file.lowering.calls.values():
        if (call := call_of(captures["call"][0])) is None:
            continue
        holder = short_text(call.receiver).rpartition("\\")[2]
        is_other = call.name in _OTHERS and _OTHERS[call.name] in ("", holder)
        if not is_other and not _DISPATCH.fullmatch(call.name):
            continue
        at = file.at(call.node)
        if call.node.type == "scoped_call_expression" and holder not in (*_FACADES, "Schedule"):
            named = file.lowering.type(call.receiver)
            file.add(_sent(file, at, named))
        for given in (each for argument in call.arguments[:2] for each in items_of(argument)):
            # Past the options of `(new Job)->onQueue(...)`.
            value = file.value(given)
            while value and value.type == "member_call_expression":
                value = file.value(value.child_by_field_name("object"))
            if value and value.type == "object_creation_expression":
                file.add(_sent(file, at, file.lowering.value(value)))


def _sent(file: Code, at: At, instance: int) -> Dispatch:
    """A job runs its own `handle`, and an event those of its listeners."""
    runs = file.named(file.lowering.arena.member(instance, "handle", CALLED))
    return Dispatch(at, _FAMILY, file.intern(Ref(instance, is_class=True)), runs=runs)
