import re

from theus.entities.facts import HOLE
from theus.entities.routes.facts import METHODS, Request
from theus.entities.source import Code
from theus.extract.scopes import FUNCTION

_VERBS = "|".join(METHODS).encode()
_PATH = re.compile(
    rb"""(?:(?:localVarPath|local_var_path|resource_?[pP]ath|urlPath)\s*:?=\s*(?:\w+ \+ )?"""
    rb"""|"url": f?|call_api\(\s*|Client\.(?P<verb>(?i:%b))\w*<[^()]{1,200}>\()"""
    rb"""["'`](?P<path>/[^"'`\s]{1,300})""" % _VERBS
)
_METHOD = re.compile(rb"""(?:["':]|http\.Method|HttpMethod\.)((?i:%b))\b(?!\s\w)""" % _VERBS)


def read_code(file: Code) -> None:
    source = file.lowering.source
    for found in _PATH.finditer(source):
        scope = file.lowering.scope_at(found.start()).enclosing(FUNCTION)
        method = scope.kind == FUNCTION and _METHOD.search(source, scope.body_start, scope.end)
        verb = found["verb"] or (method and method[1])
        if verb and (node := file.root.descendant_for_byte_range(*found.span("path"))):
            url = HOLE + found["path"].decode(errors="replace")
            file.add(Request(file.at(node), 0, verb.decode().upper(), (url,)))
