"""Note the calls that are given a path and a handler, since any of them may be a registrar's."""

import re
import sys

from tree_sitter import Node

from theus.entities.routes.registrars import Argument, RegistrarCall
from theus.entities.shapes import Call, call_of, items_of, short_text
from theus.entities.source import Code
from theus.entities.strings import is_string
from theus.frameworks.python_routers import NAMES, VERBS, alternatives, members, name_of, view_of

_PATH = re.compile(rb"""/(?<=["']/)""")
_LISTS = ("list", "tuple", "set")
_AROUND = frozenset(("string", "binary_operator", "keyword_argument", "argument_list", *_LISTS))
_HANDLERS = (*NAMES, "call", "lambda")
_CALLEE = re.compile(r"(?:(\w+)\.)?(?:\w+\.)*([a-z_]\w*)")
_MAX_STEPS = 8


def read_code(file: Code) -> None:
    seen = set()
    for found in _PATH.finditer(file.lowering.source):
        node = _call_around(file.root.named_descendant_for_byte_range(*found.span()))
        if node and node.id not in seen:
            seen.add(node.id)
            if _may_be_own(file, node) and (call := call_of(node)):
                _note(file, call)


def _call_around(content: Node | None) -> Node | None:
    node = content.parent if content and content.type == "string_content" else None
    for _ in range(_MAX_STEPS):
        if node is None or node.type not in _AROUND:
            break
        node = node.parent
    return node if node and node.type == "call" else None


def _may_be_own(file: Code, call: Node) -> bool:
    """Most calls with a path are of a test's client or of the standard library."""
    callee = _CALLEE.fullmatch(short_text(call.child_by_field_name("function"), 120))
    if callee is None or (callee[1] and callee[2] in VERBS):
        return False
    if callee[1] == "self":
        return f"def {callee[2]}(" in file.text
    return callee[1] not in sys.stdlib_module_names


def _note(file: Code, call: Call) -> None:
    plain = [each for each in call.arguments if each.type != "dictionary_splat"]
    kinds = {each.type for each in (*plain, *call.keywords.values())}
    if "list_splat" in kinds or kinds.isdisjoint(_HANDLERS):
        return
    callee = file.callee(call.node)
    if callee and callee.parameter < 0 and not callee.site:
        arguments = [_argument(file, each) for each in plain]
        keywords = {
            key: _argument(file, each) for key, each in call.keywords.items() if each.type != "none"
        }
        is_open = len(plain) < len(call.arguments)
        at, function = file.at(call.node), file.intern(callee)
        file.add(RegistrarCall(at, function, arguments, keywords, is_open))


def _argument(file: Code, node: Node) -> Argument:
    value = file.value(node) or node
    if value.type in _LISTS:
        return Argument(tuple(map(file.string, items_of(value))), is_list=True)
    if is_string(value) or value.type == "binary_operator":
        return Argument((file.string(value),))
    view, is_class = view_of(file, node)
    if view is None or node.type not in _HANDLERS:
        return Argument()
    texts = tuple(map(file.string, alternatives(file, node))) if node.type in NAMES else ()
    argument = Argument(texts, False, file.ref(node), file.handler(view), name_of(view))
    if is_class or argument.name[:1].isupper():
        member = members(file, view)
        argument.members = {name: member(name) for name in (*VERBS, "dispatch_request")}
    if is_class and (allocation := call_of(value)):
        argument.name = file.literal(allocation.given(0, "name")) or ""
    return argument
