import re

from tree_sitter import Node

from theus.entities.classes import calls_at, classes_of, methods_of
from theus.entities.messages import Consumer, Dispatch, Queue
from theus.entities.routes.sending import options_of
from theus.entities.shapes import Call, short_text
from theus.entities.source import Code
from theus.extract.scopes import CLASS
from theus.languages.readers import text_of

_FAMILY = "bull"
_QUEUE = re.compile(r"bullmq\.Queue|bull(\.default)?")
_ADDING = ("add", "addBulk", "upsertJobScheduler")
_CALLS = re.compile(
    rb"(?:\.(?:add|addBulk|upsertJobScheduler|process)|\b(?:\w*Queue|Bull|Worker))(?=[(<])"
)
_DECORATORS = re.compile(rb"@(?:InjectQueue|Processor|Process)(?=\()")


def read_code(file: Code) -> None:
    injected = _decorators(file)
    for call in calls_at(file, _CALLS):
        if not call.arguments:
            continue
        at, first = file.at(call.node), file.string(call.given(0))
        # Bull's jobs need no name.
        job = first if len(call.arguments) > 1 and call.arguments[0].type != "object" else ()
        if call.receiver and call.name in _ADDING:
            job = job if call.name == "add" else (0,)
            if name := injected.get(short_text(call.receiver).removeprefix("this.")):
                file.add(Dispatch(at, _FAMILY, name=file.string(name), job=job))
            elif file.locations.ref(call.receiver).expression:
                file.add(Dispatch(at, _FAMILY, job=job, queue=file.ref(call.receiver)))
        elif call.receiver and call.name == "process":
            job = job if file.literal(call.given(0)) else ()
            handler, queue = file.handler(call.given(-1)), file.ref(call.receiver)
            file.add(Consumer(at, _FAMILY, handler, job=job, queue=queue))
        elif _QUEUE.fullmatch(maker := file.qualified(call.node)):
            file.add(Queue(at, file.track(call.node), _FAMILY, first))
        elif maker == "bullmq.Worker":
            file.add(Consumer(at, _FAMILY, file.handler(call.given(1)), names=(first,)))


def _decorators(file: Code) -> dict[str, Node]:
    """Records the processors. Returns the name of each injected queue, by its field."""
    injected, queues = {}, {}
    for call in calls_at(file, _DECORATORS):
        at, name = file.at(call.node), _name(file, call)
        holder = call.node.parent and call.node.parent.parent
        if call.name == "InjectQueue" and holder and name:
            field = holder.child_by_field_name("pattern") or holder.child_by_field_name("name")
            injected[text_of(field)] = name
        elif call.name == "Processor" and holder:
            own = next((c for c in classes_of(file) if c.node.end_byte == holder.end_byte), None)
            if own and own.scope:
                names = queues[own.scope] = (file.string(name),)
                for method in methods_of(file, own):
                    if method.name == "process":
                        file.add(Consumer(at, _FAMILY, file.declared(method), names=names))
        elif call.name == "Process":
            names = queues.get(file.lowering.scope_at(call.node.start_byte).enclosing(CLASS), ((),))
            job = file.string(name)
            file.add(Consumer(at, _FAMILY, file.symbol(call.node), names=names, job=job))
    return injected


def _name(file: Code, call: Call) -> Node | None:
    return options_of(file, call.given(0)).get("name") or call.given(0)
