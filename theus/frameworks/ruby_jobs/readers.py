import re

from theus.entities.classes import calls_at
from theus.entities.messages import Dispatch
from theus.entities.shapes import call_of
from theus.entities.source import Code

_QUEUEING = re.compile(rb"\.perform_(?:async|in|at|bulk|inline|sync|later|now)\b")


def read_code(file: Code) -> None:
    for call in calls_at(file, _QUEUEING):
        options = call_of(call.receiver)
        job = options.receiver if options and options.name == "set" else call.receiver
        file.add(Dispatch(file.at_name(call), "", runs=file.method_of(job, "perform")))
