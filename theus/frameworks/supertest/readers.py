import re

from theus.entities.routes.facts import Client
from theus.entities.shapes import call_of
from theus.entities.source import Code, Match

_MAKERS = re.compile(
    r"supertest(-session)?(\.default)?(\.agent)?|chai\.(default\.)?request(\.\w+)?"
    r"|chai-http\.request\.(execute|agent)"
)


def agent(file: Code, match: Match) -> None:
    call = call_of(match.node)
    if call and call.arguments and _MAKERS.fullmatch(file.qualified(call.callee)):
        # It is given an application, or else the address of one.
        base = file.literal(call.arguments[0]) or ""
        file.add(Client(file.at(match.node), file.track(match.node), (base,)))
