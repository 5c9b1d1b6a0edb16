"""How Kotlin is read."""

from pathlib import Path

from theus.languages import readers
from theus.languages.kotlin import declarations, values
from theus.languages.kotlin.hooks import HOOKS
from theus.languages.kotlin.prepare import prepare
from theus.languages.syntax import MemberRules, ScopeRules, Syntax
from theus.model.expressions import CALLED, TYPE, VALUE

_HERE = Path(__file__).parent

SYNTAX = Syntax(
    grammar="kotlin",
    queries=(_HERE / "query.scm",),
    prelude=_HERE / "prelude.txt",
    family="jvm",
    prepare=prepare,
    # A name may be quoted, or be an infix call, so each is read by `values`.
    names=frozenset(),
    values=values.VALUES,
    opaque=values.OPAQUE,
    types=declarations.TYPES,
    parameters=declarations.parameters,
    patterns=declarations.patterns,
    protocols={
        "element": readers.element,
        "variadic": readers.collected("Array"),
    },
    hooks=HOOKS,
    scopes=ScopeRules(
        namespace=lambda path, package: package.replace("`", ""),
        class_scope="methods",
        roles=dict.fromkeys(("function", "method"), CALLED)
        | dict.fromkeys(("field", "constant", "variable"), VALUE)
        | {"interface": TYPE | VALUE},
    ),
    members=MemberRules(
        implicit_bases={"enum": "Enum"},
        top_type="Any",
        overloads=True,
        scoped_extensions=True,
        companion="Companion",
        trailing_functions=True,
        call_member="invoke",
    ),
)
