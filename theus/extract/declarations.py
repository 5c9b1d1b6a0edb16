"""Finish the drafts: what each declaration holds, returns, takes and extends."""

import re

from theus.extract.flows import names_in
from theus.extract.lowering import Lowering
from theus.extract.scopes import CLASS, FUNCTION, NAMESPACE, DraftDeclaration
from theus.model.declarations import (
    ADDED_BASE,
    ALIAS,
    DETACHED,
    FUNCTION_KINDS,
    TOP,
    VARIADIC,
    WILDCARD,
    Declaration,
)
from theus.model.expressions import ANY_ROLE, CALLED, TYPE, UNKNOWN, VALUE

_LITERAL = re.compile(rb"""(["'`])([\w/.:{}<>*-]{0,120})\1""")


def make_declarations(lowering: Lowering) -> list[Declaration]:
    drafts = lowering.binder.drafts
    is_module = lowering.imports or any(draft.exported for draft in drafts)
    is_script = lowering.syntax.scopes.ambient and not is_module
    declarations = [_declaration(draft, lowering, is_script) for draft in drafts]
    for draft, declaration in zip(drafts, list(declarations), strict=True):
        if draft.kind == "extension":
            declarations += [_added_base(declaration, base) for base in declaration.bases]
            declaration.owner, declaration.bases = 0, ()
    return declarations


def _declaration(draft: DraftDeclaration, lowering: Lowering, is_script: bool) -> Declaration:
    arena, scope, home = lowering.arena, draft.scope, draft.home
    declaration = Declaration(
        draft.name, draft.kind, DETACHED, draft.key, draft.roles, draft.flags, 0
    )
    if draft.kind == ALIAS:
        declaration.value = draft.target if isinstance(draft.target, int) else draft.target()
    elif scope and scope.kind == FUNCTION:
        declaration.value = lowering.result(scope)
        types = []
        for parameter in scope.parameters:
            types.append(lowering.type(parameter.type) if parameter.type else UNKNOWN)
            if parameter.variadic:
                declaration.flags |= VARIADIC
            elif not parameter.optional and parameter.default is None:
                declaration.required += 1
        declaration.parameters = tuple(types)
        declaration.labels = " ".join(filter(None, (each.label for each in scope.parameters)))
    else:
        declaration.value = lowering.one_of(
            draft.origins, list(map(lowering.origin, draft.origins))
        )
        declaration.literal = _literal(draft, lowering.source)
        if draft.bases:
            declaration.bases = tuple([lowering.type(base) for base in draft.bases])
        if base := lowering.syntax.members.implicit_bases.get(draft.kind):
            declaration.bases += (arena.builtin(base),)
    if lowering.has_flows:
        _name_for_flows(draft, declaration, lowering)
    if scope:
        declaration.type_parameters = scope.type_parameters
    if draft.extends:
        declaration.extends = lowering.type(draft.extends)
    if draft.previous:
        declaration.previous = draft.previous.index

    block = home.draft if home.kind == CLASS else None
    attached = block if block and block.kind == "extension" else draft
    if draft.holder:
        declaration.parent = draft.holder.index
    elif attached.owner:
        declaration.owner = lowering.type(attached.owner)
        declaration.owner_name = attached.owner_name
        if attached is block and block.scope:
            declaration.type_parameters += block.scope.type_parameters
    elif draft.name == WILDCARD:
        declaration.parent = TOP
        # Its roles say who uses it: this file's code, and the files that import this one.
        inward = 0 if "unbound" in draft.settings else CALLED | VALUE
        declaration.roles = inward | (TYPE if draft.exported else 0)
    elif (draft.exported and home.kind != CLASS) or "exported" in draft.settings:
        declaration.parent = TOP
    elif "unbound" in draft.settings or not draft.name:
        pass
    elif block:
        declaration.parent = block.index
    elif home.kind <= NAMESPACE and (is_script or not lowering.syntax.scopes.export_wrappers):
        declaration.parent = TOP
        if "private" not in draft.settings and draft.kind != ALIAS:
            declaration.namespace = home.namespace
    return declaration


def _name_for_flows(draft: DraftDeclaration, declaration: Declaration, lowering: Lowering) -> None:
    if declaration.bases:
        names = (name for base in declaration.bases for name in names_in(lowering, base))
        declaration.base_names = tuple(filter(None, dict.fromkeys(names)))
    outer = draft.home.enclosing(FUNCTION).draft if draft.kind in FUNCTION_KINDS else None
    if around := outer.name if outer else draft.settings.get("also"):
        declaration.around = (around,)


def _literal(draft: DraftDeclaration, source: bytes) -> str | None:
    node = draft.origins[0].value if len(draft.origins) == 1 else None
    found = node and _LITERAL.fullmatch(source, node.start_byte, node.end_byte)
    return found[2].decode() if found else None


def _added_base(extension: Declaration, base: int) -> Declaration:
    added = Declaration(ADDED_BASE, "variable", DETACHED, "", ANY_ROLE, 0, base)
    added.owner, added.owner_name = extension.owner, extension.owner_name
    return added
