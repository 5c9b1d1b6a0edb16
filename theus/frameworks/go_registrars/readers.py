"""Note the calls that are given a path and more, since any of them may be a registrar's."""

import re

from tree_sitter import Node

from theus.entities.routes.facts import ANY, METHODS
from theus.entities.routes.registrars import Argument, RegistrarCall
from theus.entities.shapes import call_around
from theus.entities.source import Code
from theus.frameworks.go_handlers import handler_of, method_of

_PATH = re.compile(rb'"/[^"\n]*"(?=, [A-Za-z_])')


def read_code(file: Code) -> None:
    for found in _PATH.finditer(file.lowering.source):
        path = file.root.named_descendant_for_byte_range(*found.span())
        call = path and call_around(path)
        if call is None or call.name.upper() in METHODS or "/" in file.qualified(call.node):
            continue
        if (callee := file.callee(call.node)) and callee.parameter < 0 and not callee.site:
            arguments = [_argument(file, each) for each in call.arguments]
            file.add(RegistrarCall(file.at(call.node), file.intern(callee), arguments, {}, False))


def _argument(file: Code, node: Node) -> Argument:
    method = method_of(file, node)
    text = file.string(node) if method == ANY else (method,)
    return Argument((text,), ref=file.ref(node), handler=handler_of(file, node))
