"""Record a file's functions and variables that build URLs, and the functions that it hands out."""

import re

from tree_sitter import Node

from theus.entities.routes.facts import Built, Exposed
from theus.entities.routes.term_reader import RECORDS, function_ref, term_of
from theus.entities.routes.terms import Kind, holds, spells_path
from theus.entities.shapes import bare, call_of, entries_of
from theus.entities.source import Code
from theus.extract.scopes import FUNCTION, Scope
from theus.model.declarations import VARIABLE_KINDS

_MAY_BE_URL = re.compile(rb"""["'`}][\w:-]*/|(?i:url|path|uri|endpoint)""")
_SENDING_KEY = re.compile(r"(?i)get|post|put|patch|del|request|fetch|call|send|api|url|path")
_LONGEST = 400


def note_builders(file: Code) -> None:
    lowering = file.lowering
    for scope in lowering.outline.scopes:
        for returned in scope.returns if scope.kind == FUNCTION else ():
            if _may_be_url(file, returned):
                term = term_of(file, returned)
                if spells_path(term) or holds(term, Kind.PARAMETER):
                    file.add(Built(function_ref(file, scope), term))
            _expose(file, scope, returned)
    for draft in lowering.binder.drafts:
        value = draft.origins[0].value if draft.origins and draft.kind in VARIABLE_KINDS else None
        is_built = value and _may_be_url(file, value) and file.literal(value) is None
        if is_built and spells_path(term := term_of(file, value)):
            file.add(Built(file.declared(draft), term))


def _function_in(file: Code, node: Node) -> Scope | None:
    """The function that a node is, also inside a call such as `useCallback`."""
    value, functions = file.value(node) or node, file.lowering.outline.functions
    call = None if value.id in functions else call_of(value)
    return functions.get(bare(call.arguments[0]).id if call and call.arguments else value.id)


def _may_be_url(file: Code, node: Node) -> bool:
    start, end = node.byte_range
    return end - start <= _LONGEST and bool(_MAY_BE_URL.search(file.lowering.source, start, end))


def _expose(file: Code, maker: Scope, returned: Node) -> None:
    value, functions = file.value(returned) or returned, file.lowering.outline.functions
    inner = _function_in(file, value) if call_of(value) else None
    if inner and not inner.parameters and len(inner.returns) == 1:
        # As in `useMemo(() => ({ ... }))`.
        value = bare(next(iter(inner.returns)))
    entries = {"": value}
    if value.type in RECORDS:
        methods, entries = entries_of(value)
        entries |= {
            file.lowering.text(name): each
            for each in methods
            if each.id in functions and (name := each.child_by_field_name("name"))
        }
    for key, entry in entries.items():
        function = _function_in(file, entry)
        if function and function.parameters and _takes_path(file, function):
            ref = function_ref(file, function)
        elif function is None and _SENDING_KEY.search(key):
            ref = file.ref(entry)
        else:
            continue
        file.add(Exposed(function_ref(file, maker), key, ref))


def _takes_path(file: Code, function: Scope) -> bool:
    written = function.parameter_list
    return bool(written and _MAY_BE_URL.search(file.lowering.source, *written.byte_range))
