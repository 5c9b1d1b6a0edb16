"""Bind each name of a file in its scope, and draft a declaration for each definition."""

import re
from collections.abc import Callable, Iterable

from tree_sitter import Node

from theus.extract.grammar import Parsed, captured
from theus.extract.outline import Entry, Outline
from theus.extract.scopes import (
    BLOCK,
    CLASS,
    FUNCTION,
    NAMESPACE,
    VISIBLE,
    Binding,
    Draft,
    Origin,
    Scope,
)
from theus.languages.readers import unquoted
from theus.languages.syntax import Reader, Steps, Syntax
from theus.model import declarations as declared
from theus.model.declarations import ALIAS, FUNCTION_KINDS, HOLDER, VARIABLE_KINDS
from theus.model.expressions import ANY_ROLE, CALLED, TYPE, VALUE

_FLAGS = {
    "static": declared.STATIC,
    "property": declared.PROPERTY,
    "prototype": declared.PROTOTYPE,
    "provider": declared.PROVIDER,
    "provided": declared.PROVIDED,
    "automatic": declared.AUTOMATIC,
    "holder": HOLDER,
    "conforms": declared.CONFORMS,
    "extends": declared.EXTENDS,
}
_ROLES = dict.fromkeys([*FUNCTION_KINDS, *VARIABLE_KINDS, "local"], CALLED | VALUE)
_LIFTED = {"class": (CLASS,), "namespace": (NAMESPACE,), "file": ()}
_MAX_ORIGINS = 6
_WORD = re.compile(r"\w+")


class Binder:
    def __init__(self, outline: Outline, syntax: Syntax, reader: Reader) -> None:
        self.outline, self.syntax, self.reader = outline, syntax, reader
        self.scope_at = outline.regions.at
        self.drafts: list[Draft] = []
        self.roles = _ROLES | dict(syntax.roles)
        self._latest: dict[tuple[Scope, str, str], Draft] = {}

    def bind_all(self, parsed: Parsed) -> None:
        for node, captures, _ in parsed.each("type_parameter"):
            self._type_parameter(captured(captures, "name") or node, captured(captures, "type"))
        for entry in self.outline.entries:
            if entry.scope:
                self._define(entry, entry.name, entry.kind, entry.scope)
            else:
                self._variables(entry)
        for scope in self.outline.scopes:
            if scope.parameter_list and self.syntax.parameters:
                self._parameters(scope, scope.parameter_list)
        for node, _, pattern in parsed.each("return"):
            scope = self.scope_at(node.start_byte).function_around(node)
            if len(scope.returns) < _MAX_ORIGINS:
                scope.returns.append((node, pattern.settings.get("via") or ""))
        bases = sorted(
            parsed.each("base"), key=lambda b: ("leads" not in b[2].settings, b[0].start_byte)
        )
        for node, _, _ in bases:
            if draft := self.scope_at(node.start_byte).enclosing(CLASS).draft:
                draft.bases.append(node)
        for scope in (self.outline.file, *self.outline.scopes):
            for bindings in scope.names.values():
                if len(bindings) > 1:
                    bindings.sort(key=VISIBLE)

    def draft(self, name: str, kind: str, node: Node, home: Scope) -> Draft:
        """A declaration without a node of the graph."""
        draft = Draft(name, kind, node, home, {}, hidden=True, index=len(self.drafts))
        draft.roles = self.roles.get(kind, ANY_ROLE)
        self.drafts.append(draft)
        return draft

    def alias(self, name: str, target: int | Callable[[], int], at: Node, roles: int) -> None:
        scope = self.scope_at(at.start_byte)
        binding = Binding(at.start_byte, at.end_byte, roles, transparent=True, hoisted=True)
        if isinstance(target, int):
            binding.expression = target
        else:
            binding.compute = target
        (self.outline.file if scope.kind == NAMESPACE else scope).bind(name, binding)
        if scope.kind == CLASS or (self.syntax.exports_imports and scope.kind <= NAMESPACE):
            draft = self.draft(name, ALIAS, at, scope)
            draft.target, draft.roles = target, roles

    def field(self, home: Scope, name: str, node: Node, origin: Origin) -> None:
        """A field that comes to be by being assigned."""
        draft = self._latest.get((home, "", name))
        if draft is None or not draft.roles & VALUE:
            draft = self._latest[home, "", name] = self.draft(name, "field", node, home)
        if draft.kind in VARIABLE_KINDS:
            add_origin(draft.origins, origin)

    def member(self, home: Scope, name: str) -> Draft | None:
        return self._latest.get((home, "", name))

    def names_in(self, pattern: Node) -> Iterable[tuple[Node, Steps]]:
        if not pattern.named_child_count or not self.syntax.patterns:
            return ((pattern, ()),)
        return self.syntax.patterns(self.reader, pattern)

    def _type_parameter(self, node: Node, bound: Node | None) -> None:
        scope, name, reader = self.scope_at(node.start_byte), self.reader.text(node), self.reader
        if name in scope.type_parameters or scope.kind <= NAMESPACE:
            return
        scope.type_parameters += (name,)
        binding = Binding(scope.start, scope.start, TYPE, transparent=True)
        binding.compute = lambda: reader.table.type_variable(name, reader.type(bound))
        scope.bind(name, binding)

    def _variables(self, entry: Entry) -> None:
        if entry.name is None:
            self._variable(entry, None, ())
            return
        names = entry.captures["name"]
        position: Steps = (names.index(entry.name),) if "unpacks" in entry.settings else ()
        for name, steps in self.names_in(entry.name):
            self._variable(entry, name, (position if len(names) > 1 else ()) + steps)

    def _variable(self, entry: Entry, name: Node | None, steps: Steps) -> None:
        captures, settings = entry.captures, entry.settings
        value = captured(captures, "value")
        origin = Origin(captured(captures, "type"), value, settings.get("via") or "", steps)
        within = captured(captures, "within")
        home = self.scope_at((within or name or entry.node).start_byte)
        text = settings.get("name") or (self.reader.text(name) if name else "")
        if settings.get("scope") == "function":
            home = home.enclosing(FUNCTION, CLASS)
        if text in home.unbound:
            return
        function = self.outline.functions.get(value.id) if value and not steps else None
        if function:
            function.declared_as = origin.type
        if entry.kind in VARIABLE_KINDS:
            # Where methods are not values, a variable that holds a function is still a variable.
            function = function if self.roles["method"] & VALUE else None
            if (lifted := settings.get("scope")) in _LIFTED:
                home = home.enclosing(*_LIFTED[lifted])
            if function or home.kind <= CLASS or "exported" in settings:
                self._define(entry, name, "function" if function else entry.kind, function, origin)
                return
            if "owner" in captures or "unbound" in settings:
                return
        visible = within.start_byte if within else (value or name or entry.node).end_byte
        binding = Binding(entry.node.start_byte, visible, self.roles["local"], origins=[origin])
        binding.hoisted = "hoisted" in settings or entry.kind == ALIAS
        if entry.kind == ALIAS:
            binding.transparent, binding.roles = True, ANY_ROLE
        (self.outline.file if home.kind == NAMESPACE else home).bind(text, binding)

    def _define(
        self,
        entry: Entry,
        name_node: Node | None,
        kind: str,
        scope: Scope | None,
        origin: Origin | None = None,
    ) -> None:
        settings, syntax = entry.settings, self.syntax
        label = settings.get("name") or (unquoted(self.reader.text(name_node)) if name_node else "")
        label = label.removeprefix(settings.get("sigil") or "")
        name = settings.get("member") or label
        if renamed := captured(entry.captures, "member"):
            name = self.reader.text(renamed)
        if extends := captured(entry.captures, "extends"):
            name = declared.EXTENSION_MARK + name
        if naming := settings.get("naming"):
            label, name = syntax.namings[naming](self.reader, entry.node)
        if syntax.lookup_name:
            name = syntax.lookup_name(entry.node, name)
        if scope and scope.parent:
            home = scope.parent
        else:
            home = self.scope_at((name_node or entry.node).start_byte)
        if settings.get("scope") == "outer":
            home = home.parent or home
        elif lifted := settings.get("scope"):
            home = home.enclosing(*_LIFTED.get(lifted, (FUNCTION, CLASS)))
        owner = captured(entry.captures, "owner")
        owner_name = self._last_name(owner) if owner else ""
        previous = None if "unbound" in settings else self._latest.get((home, owner_name, name))
        if origin and kind in VARIABLE_KINDS and syntax.assignment_declares:
            if previous and not owner:
                if previous.kind in VARIABLE_KINDS:
                    add_origin(previous.origins, origin)
                return
            if not owner and any(binding.transparent for binding in home.names.get(name, ())):
                return

        draft = self.draft(name, _kind(kind, label, home, owner), entry.node, home)
        draft.label, draft.name_node, draft.settings = label, name_node, settings
        draft.hidden = "hidden" in settings or not label or kind == "extension"
        # The fields of a type that is written in place are part of what it is written in.
        if kind == "field" and home.draft and home.draft.kind == "interface" and home.draft.hidden:
            draft.hidden = True
        draft.owner, draft.owner_name, draft.extends = owner, owner_name, extends
        draft.body, draft.scope = captured(entry.captures, "body"), scope
        draft.bases = list(entry.captures.get("bases", ()))
        for setting in settings:
            draft.flags |= _FLAGS.get(setting, 0)
        if scope:
            scope.draft = scope.draft or draft
            draft.flags |= HOLDER if scope.kind == CLASS else 0
            if origin:
                draft.body = scope.node.child_by_field_name("body")
        if origin or (scope and scope.kind == BLOCK):
            draft.origins.append(origin or Origin(captured(entry.captures, "type"), None))
        if previous and previous.kind == draft.kind and kind in FUNCTION_KINDS:
            draft.previous = previous
        if label and "unbound" not in settings:
            self._latest[home, owner_name, name] = draft
            if not owner:
                self._bind_definition(draft)

    def _bind_definition(self, draft: Draft) -> None:
        home, syntax, node = draft.home, self.syntax, draft.node
        # These are found by the resolver, which also sees other files and base classes.
        if home.kind == CLASS and syntax.class_scope != "body" and not is_module(home):
            return
        if home.kind <= NAMESPACE and home.namespace is not None:
            if "private" not in draft.settings:
                return
            home = self.outline.file
        visible = draft.body.start_byte if draft.body else node.end_byte
        is_local = draft.kind in VARIABLE_KINDS and home.kind > CLASS
        hoisted = not is_local and not syntax.assignment_declares
        if draft.previous and (syntax.overloads or draft.previous.flags & declared.PROTOTYPE):
            for binding in home.names.get(draft.name, ()):
                if binding.draft is draft.previous:
                    binding.draft = draft
                    return
        home.bind(
            draft.name, Binding(node.start_byte, visible, draft.roles, draft, hoisted=hoisted)
        )

    def _parameters(self, scope: Scope, node: Node) -> None:
        assert self.syntax.parameters
        reader, draft = self.reader, scope.draft
        parameters = list(self.syntax.parameters(reader, node))
        start, end, roles = node.start_byte, node.end_byte, self.roles["local"]
        if self.syntax.explicit_self and draft and parameters and _takes_receiver(draft):
            receiver = parameters[0].pattern
            if receiver and not parameters[0].variadic:
                written = parameters.pop(0).type
                if written and scope.result:
                    result = unquoted(reader.text(scope.result))
                    scope.returns_self = result in _WORD.findall(reader.text(written))[-1:]
                binding = Binding(start, end, roles, compute=lambda: reader.this(receiver))
                scope.bind(reader.text(receiver), binding)
        scope.parameters = parameters
        for position, parameter in enumerate(parameters):
            for name, steps in self.names_in(parameter.pattern) if parameter.pattern else ():
                origin = Origin(parameter.type, parameter.default, parameter.via, steps)
                binding = Binding(start, end, roles, origins=[origin])
                if parameter.type is None and not parameter.variadic:
                    binding.function, binding.position = scope, position
                scope.bind(reader.text(name), binding)

    def _last_name(self, node: Node) -> str:
        """The name of an owner, without its qualifiers, pointers or type arguments."""
        text = self.reader.text(node).partition("<")[0].partition("[")[0]
        words = "".join(c if c.isalnum() or c in "_$" else " " for c in text).split()
        return words[-1] if words else ""


def is_module(scope: Scope) -> bool:
    is_mixin = "mixin" in scope.settings
    return scope.draft is not None and scope.draft.kind == "module" and not is_mixin


def add_origin(origins: list[Origin], origin: Origin) -> None:
    if origin.type:
        origins.insert(0, origin)
    elif len(origins) < _MAX_ORIGINS:
        origins.append(origin)


def _kind(kind: str, label: str, home: Scope, owner: Node | None) -> str:
    is_member = owner is not None or (home.kind == CLASS and not is_module(home))
    if kind == "function" and is_member:
        return "method"
    if kind in ("variable", "field") and label.isupper() and len(label) > 1:
        return "constant"
    return "field" if kind == "variable" and is_member else kind


def _takes_receiver(draft: Draft) -> bool:
    return draft.kind == "method" and "no_receiver" not in draft.settings
