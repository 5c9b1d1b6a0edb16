"""How PHP is read."""

from pathlib import Path

from theus.languages import readers
from theus.languages.php.statements import HOOKS, patterns
from theus.languages.php.types import TYPES, parameters
from theus.languages.php.values import VALUES, read_computed_call
from theus.languages.syntax import MemberRules, ScopeRules, Syntax
from theus.model.expressions import CALLED, OUTSIDE, TYPE, VALUE

_HERE = Path(__file__).parent
_LITERALS = ("string", "encapsed_string", "heredoc", "nowdoc", "integer", "float", "boolean")

SYNTAX = Syntax(
    grammar="php",
    queries=(_HERE / "query.scm",),
    prelude=_HERE / "prelude.txt",
    family="php",
    names=frozenset(),
    values=VALUES,
    types=TYPES,
    opaque=dict.fromkeys(_LITERALS, OUTSIDE),
    parameters=parameters,
    patterns=patterns,
    protocols={"variadic": readers.collected("array")},
    hooks={**HOOKS, "computed_call": read_computed_call},
    keyword_argument="argument",
    scopes=ScopeRules(
        namespace=lambda path, declared: declared,
        roles=dict.fromkeys(("function", "method"), CALLED)
        | dict.fromkeys(("field", "constant", "variable", "local"), VALUE)
        | dict.fromkeys(("class", "interface", "enum"), TYPE),
    ),
    members=MemberRules(
        implicit_bases={"enum": "BackedEnum"}, call_member="__invoke", flows="values"
    ),
)
