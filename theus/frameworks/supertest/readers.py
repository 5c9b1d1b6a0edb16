import re

from theus.entities.routes.facts import Client
from theus.entities.shapes import Call
from theus.entities.source import Code

_MAKERS = re.compile(
    r"supertest(-session)?(\.default)?(\.agent)?|chai\.(default\.)?request(\.\w+)?"
    r"|chai-http\.request\.(execute|agent)"
)


def agent(file: Code, call: Call) -> None:
    if call.arguments and _MAKERS.fullmatch(file.qualified(call.callee)):
        # It is given an application, or else the address of one.
        base = file.literal(call.arguments[0]) or ""
        file.add(Client(file.at(call.node), file.track(call.node), (base,)))
