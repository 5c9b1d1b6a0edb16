"""Matches that change what names mean: imports, exports and assignments."""

from functools import partial

from theus.extract.binder import add_origin
from theus.extract.grammar import Parsed, captured
from theus.extract.lowering import Lowering
from theus.extract.scopes import CLASS, Origin
from theus.languages.readers import unquoted
from theus.model.declarations import HOLDER, VARIABLE_KINDS
from theus.model.expressions import ANY_ROLE, SELF, VALUE, Op


def read_imports(parsed: Parsed, lowering: Lowering) -> None:
    """Runs before the file's own names are bound."""
    for node, captures, pattern in parsed.each("import"):
        module = lowering.arena.module(unquoted(lowering.text(captures["module"][0])))
        lowering.settled[node.id] = module
        lowering.depend(module, node)
        if "wildcard" in pattern.settings:
            lowering.wildcard(module, node)
    hooks = sorted(parsed.each("hook"), key=lambda found: found[0].start_byte)
    for node, _, pattern in hooks:
        lowering.syntax.hooks[pattern.capture.partition(".")[2]](lowering, node)


def read_statements(parsed: Parsed, lowering: Lowering) -> None:
    """Runs once the file's own names are bound."""
    lowering.names.note_constants()
    _settle_definitions(lowering)
    _assignments(parsed, lowering)
    _fields(parsed, lowering)
    for node, captures, pattern in parsed.each("export"):
        name = pattern.settings.get("name") or unquoted(lowering.text(captures["name"][0]))
        lowering.export(
            name, partial(lowering.value, captured(captures, "value") or node, ANY_ROLE)
        )


def _settle_definitions(lowering: Lowering) -> None:
    for draft in lowering.binder.drafts:
        if draft.scope:
            lowering.settled[draft.scope.node.id] = draft
        if draft.owner and draft.kind != "extension":
            binding, _ = lowering.names.lookup(
                lowering.text(draft.owner), draft.owner.start_byte, ANY_ROLE
            )
            if binding and binding.draft:
                draft.holder = binding.draft
                binding.draft.flags |= HOLDER


def _assignments(parsed: Parsed, lowering: Lowering) -> None:
    """What is assigned to a variable of no stated type says what it may hold."""
    for node, captures, _ in parsed.each("assign"):
        binding, _ = lowering.names.lookup(
            lowering.text(captures["name"][0]), node.start_byte, VALUE
        )
        if binding is None or binding.transparent:
            continue
        draft = binding.draft
        origins = draft.origins if draft and draft.kind in VARIABLE_KINDS else binding.origins
        if origins and not origins[0].type:
            add_origin(lowering.arena, origins, Origin(None, captures["value"][0]))


def _fields(parsed: Parsed, lowering: Lowering) -> None:
    arena = lowering.arena
    for node, captures, _ in parsed.each("field"):
        scope = lowering.scope_at(node.start_byte)
        home = scope.enclosing(CLASS)
        if home.kind != CLASS:
            continue
        if receiver := captured(captures, "receiver"):
            if receiver.type in lowering.syntax.names:
                # Only a receiver is bound by a function: no other local is lowered this early.
                binding, _ = lowering.names.lookup(
                    lowering.text(receiver), receiver.start_byte, VALUE
                )
                if binding is None or not binding.compute or binding.transparent:
                    continue
            value = arena.expressions[arena.instance_of(lowering.value(receiver))]
            if value[:2] != (Op.TYPE_VARIABLE, SELF):
                continue
        origin = Origin(captured(captures, "type"), captured(captures, "value"))
        lowering.binder.field(home, lowering.text(captures["name"][0]), node, origin)
