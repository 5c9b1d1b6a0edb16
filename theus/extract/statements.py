"""Matches that change what names mean: imports, exports and assignments."""

from functools import partial

from theus.extract.binder import add_origin
from theus.extract.grammar import Parsed, captured
from theus.extract.lowering import Lowering
from theus.extract.scopes import CLASS, Origin
from theus.languages.readers import unquoted
from theus.model.declarations import HOLDER, VARIABLE_KINDS
from theus.model.expressions import ANY_ROLE, SELF, VALUE, Op


def read_imports(parsed: Parsed, reader: Lowering) -> None:
    """Runs before the file's own names are bound."""
    for node, captures, pattern in parsed.each("import"):
        module = reader.table.module(unquoted(reader.text(captures["module"][0])))
        reader.settled[node.id] = module
        reader.depend(module, node)
        if "wildcard" in pattern.settings:
            reader.wildcard(module, node)
    hooks = sorted(parsed.each("hook"), key=lambda found: found[0].start_byte)
    for node, _, pattern in hooks:
        reader.syntax.hooks[pattern.capture.partition(".")[2]](reader, node)


def read_statements(parsed: Parsed, reader: Lowering) -> None:
    """Runs once the file's own names are bound."""
    reader.names.note_constants()
    _settle_definitions(reader)
    _assignments(parsed, reader)
    _fields(parsed, reader)
    for node, captures, pattern in parsed.each("export"):
        name = pattern.settings.get("name") or unquoted(reader.text(captures["name"][0]))
        reader.export(name, partial(reader.value, captured(captures, "value") or node, ANY_ROLE))


def _settle_definitions(reader: Lowering) -> None:
    for draft in reader.binder.drafts:
        if draft.scope:
            reader.settled[draft.scope.node.id] = draft
        if draft.owner and draft.kind != "extension":
            binding, _ = reader.names.lookup(
                reader.text(draft.owner), draft.owner.start_byte, ANY_ROLE
            )
            if binding and binding.draft:
                draft.holder = binding.draft
                binding.draft.flags |= HOLDER


def _assignments(parsed: Parsed, reader: Lowering) -> None:
    """What is assigned to a variable of no stated type says what it may hold."""
    for node, captures, _ in parsed.each("assign"):
        binding, _ = reader.names.lookup(reader.text(captures["name"][0]), node.start_byte, VALUE)
        if binding is None or binding.transparent:
            continue
        draft = binding.draft
        origins = draft.origins if draft and draft.kind in VARIABLE_KINDS else binding.origins
        if origins and not origins[0].type:
            add_origin(origins, Origin(None, captures["value"][0]))


def _fields(parsed: Parsed, reader: Lowering) -> None:
    table = reader.table
    for node, captures, _ in parsed.each("field"):
        scope = reader.scope_at(node.start_byte)
        home = scope.enclosing(CLASS)
        if home.kind != CLASS:
            continue
        if receiver := captured(captures, "receiver"):
            if receiver.type in reader.syntax.names:
                # Only a receiver is bound by a function: no other local is lowered this early.
                binding, _ = reader.names.lookup(reader.text(receiver), receiver.start_byte, VALUE)
                if binding is None or not binding.compute or binding.transparent:
                    continue
            value = table.expressions[table.instance_of(reader.value(receiver))]
            if value[:2] != (Op.TYPE_VARIABLE, SELF):
                continue
        origin = Origin(captured(captures, "type"), captured(captures, "value"))
        reader.binder.field(home, reader.text(captures["name"][0]), node, origin)
