"""Read a language's prelude: what its built-in types hold and return.

Every prelude is written in one notation, that of a Python stub, so reading one needs no grammar.
docs/extending.md describes it.
"""

import ast
from pathlib import Path

from theus.languages.arena import ExprArena
from theus.languages.syntax import Syntax
from theus.model.declarations import (
    HOLDER,
    STATIC,
    TOP,
    VARIADIC,
    Declaration,
    Declarations,
)
from theus.model.expressions import ANY_ROLE, CALLED, OUTSIDE, SELF, UNKNOWN, VALUE

_MAX_DEPTH = 20


def read_prelude(file: Path, language: str, syntax: Syntax) -> Declarations:
    reader = _Reader(syntax)
    reader.block(ast.parse(file.read_bytes(), file.name).body, TOP)
    return Declarations(language, reader.table.expressions, reader.declarations)


class _Reader:
    def __init__(self, syntax: Syntax) -> None:
        self.table, self.declarations = ExprArena(_MAX_DEPTH), list[Declaration]()
        self._roles = syntax.scopes.roles
        self._special = {
            "__init__": syntax.members.constructor,
            "__call__": syntax.members.call_member,
        }

    def block(self, statements: list[ast.stmt], parent: int) -> None:
        for statement in statements:
            match statement:
                case ast.ClassDef(name=name, bases=bases, body=body):
                    declared = self._declare(name, "class", parent, ANY_ROLE, HOLDER)
                    own = [base for base in bases if ast.unparse(base).startswith("Of[")]
                    declared.bases = tuple([self._type(b) for b in bases if b not in own])
                    declared.type_parameters = tuple(
                        dict.fromkeys(
                            node.id
                            for base in own or bases
                            for node in ast.walk(base)
                            if isinstance(node, ast.Name) and _is_variable(node.id)
                        )
                    )
                    self.block(body, len(self.declarations) - 1)
                case ast.FunctionDef(name=name, args=taken, returns=result):
                    marks = [ast.unparse(mark) for mark in statement.decorator_list]
                    flags = STATIC if "static" in marks else 0
                    flags |= VARIADIC if taken.vararg else 0
                    kind = "function" if parent == TOP else "method"
                    declared = self._declare(
                        name, kind, parent, self._roles.get(kind, CALLED | VALUE), flags
                    )
                    declared.value = self._type(result)
                    declared.parameters = tuple([self._type(a.annotation) for a in taken.args])
                    declared.required = len(taken.args)
                    declared.type_parameters = tuple(
                        name for m in marks if m.startswith("Of[") for name in m[3:-1].split(", ")
                    )
                case ast.AnnAssign(target=ast.Name(id=name), annotation=annotation):
                    declared = self._declare(name, "field", parent, ANY_ROLE, 0)
                    declared.value = self._type(annotation)

    def _declare(self, name: str, kind: str, parent: int, roles: int, flags: int) -> Declaration:
        # One underscore after a name lets it be a word that Python reserves.
        name = self._special.get(name, name if name.endswith("__") else name.removesuffix("_"))
        self.declarations.append(Declaration(name, kind, parent, "", roles, flags, UNKNOWN))
        return self.declarations[-1]

    def _type(self, node: ast.expr | None) -> int:
        table = self.table
        match node:
            case ast.Name(id="Self"):
                return table.type_variable(SELF)
            case ast.Name(id="Outside"):
                return OUTSIDE
            case ast.Name(id=name):
                return table.type_variable(name) if _is_variable(name) else table.builtin(name)
            case ast.BinOp(left=left, right=right):
                return table.union([self._type(left), self._type(right)])
            case ast.Subscript(value=ast.Name(id=name), slice=inside):
                items = inside.elts if isinstance(inside, ast.Tuple) else [inside]
                given = [self._type(item) for item in items]
                if name == "Fn":
                    return table.function(given[-1], given[:-1])
                if name == "TupleOf":
                    return table.tuple(given)
                return (
                    table.class_of(given[0]) if name == "ClassOf" else table.builtin(name, *given)
                )
        return UNKNOWN


def _is_variable(name: str) -> bool:
    return len(name) == 1 and name.isupper()
