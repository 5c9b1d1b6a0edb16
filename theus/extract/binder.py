"""Bind each name of a file in its scope, and draft a declaration for each definition."""

import re
from collections.abc import Callable, Iterable

from tree_sitter import Node

from theus.extract.definitions import (
    LIFTED,
    flags_of,
    is_inline_type,
    is_module,
    kind_of,
    last_name,
    lifted_home,
    names_of,
)
from theus.extract.grammar import ABSENT, Parsed, captured
from theus.extract.outline import Outline, OutlineEntry
from theus.extract.scopes import (
    BLOCK,
    CLASS,
    FUNCTION,
    NAMESPACE,
    VISIBLE,
    Binding,
    DraftDeclaration,
    Origin,
    Scope,
)
from theus.languages.arena import ExprArena
from theus.languages.readers import unquoted
from theus.languages.syntax import LoweringContext, Steps, Syntax
from theus.model.declarations import ALIAS, FUNCTION_KINDS, HOLDER, PROTOTYPE, VARIABLE_KINDS
from theus.model.expressions import ANY_ROLE, CALLED, TYPE, VALUE

_ROLES = dict.fromkeys([*FUNCTION_KINDS, *VARIABLE_KINDS, "local"], CALLED | VALUE)
_MAX_ORIGINS = 256
_WORD = re.compile(r"\w+")


class Binder:
    def __init__(self, outline: Outline, syntax: Syntax, lowering: LoweringContext) -> None:
        self.outline, self.syntax, self.lowering = outline, syntax, lowering
        self.scope_at = outline.regions.at
        self.drafts: list[DraftDeclaration] = []
        self.roles = _ROLES | dict(syntax.scopes.roles)
        self._latest: dict[tuple[Scope, str, str], DraftDeclaration] = {}

    def bind_all(self, parsed: Parsed) -> None:
        for node, captures, _ in parsed.each("type_parameter"):
            self._type_parameter(captured(captures, "name") or node, captured(captures, "type"))
        for entry in self.outline.entries:
            name = entry.name
            if scope := entry.scope:
                home = scope.parent or self.scope_at(entry.start)
                self._define(entry, name, entry.kind, home, scope, None)
            elif name and (name.named_child_count or "unpacks" in entry.settings):
                self._destructured(entry, name)
            else:
                self._variable(entry, name, entry.start, ())
        for scope in self.outline.scopes:
            if scope.parameter_list and self.syntax.parameters:
                self._parameters(scope, scope.parameter_list)
        for node, _, pattern in parsed.each("return"):
            scope = self.scope_at(node.start_byte).function_around(node)
            scope.returns.setdefault(node, pattern.settings.get("via") or "")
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

    def draft(self, name: str, kind: str, node: Node, home: Scope) -> DraftDeclaration:
        """A declaration without a node of the graph."""
        return self._added(DraftDeclaration(name, kind, node, home, {}, hidden=True))

    def alias(self, name: str, target: int | Callable[[], int], at: Node, roles: int) -> None:
        scope = self.scope_at(at.start_byte)
        binding = Binding(at.start_byte, at.end_byte, roles, transparent=True, hoisted=True)
        if isinstance(target, int):
            binding.expression = target
        else:
            binding.compute = target
        (self.outline.file if scope.kind == NAMESPACE else scope).bind(name, binding)
        if scope.kind == CLASS or (self.syntax.scopes.exports_imports and scope.kind <= NAMESPACE):
            draft = self.draft(name, ALIAS, at, scope)
            draft.target, draft.roles = target, roles

    def field(self, home: Scope, name: str, node: Node, origin: Origin) -> None:
        """A field that comes to be by being assigned."""
        draft = self._latest.get((home, "", name))
        if draft is None or not draft.roles & VALUE:
            draft = self._latest[home, "", name] = self.draft(name, "field", node, home)
        if draft.kind in VARIABLE_KINDS:
            add_origin(self.lowering.arena, draft.origins, origin)

    def member(self, home: Scope, name: str) -> DraftDeclaration | None:
        return self._latest.get((home, "", name))

    def names_in(self, pattern: Node) -> Iterable[tuple[Node, Steps]]:
        if not pattern.named_child_count or not self.syntax.patterns:
            return ((pattern, ()),)
        return self.syntax.patterns(self.lowering, pattern)

    def _type_parameter(self, node: Node, bound: Node | None) -> None:
        scope, name, lowering = (
            self.scope_at(node.start_byte),
            self.lowering.text(node),
            self.lowering,
        )
        if name in scope.type_parameters or scope.kind <= NAMESPACE:
            return
        scope.type_parameters += (name,)
        binding = Binding(scope.start, scope.start, TYPE, transparent=True)
        binding.compute = lambda: lowering.arena.type_variable(name, lowering.type(bound))
        scope.bind(name, binding)

    def _destructured(self, entry: OutlineEntry, pattern: Node) -> None:
        names = entry.captures["name"]
        unpacks = "unpacks" in entry.settings and len(names) > 1
        position: Steps = (names.index(pattern),) if unpacks else ()
        for name, steps in self.names_in(pattern):
            self._variable(entry, name, name.start_byte, position + steps)

    def _variable(self, entry: OutlineEntry, name: Node | None, start: int, steps: Steps) -> None:
        captures, settings = entry.captures, entry.settings
        value, within = captures.get("value", ABSENT)[0], captures.get("within", ABSENT)[0]
        origin = Origin(captures.get("type", ABSENT)[0], value, "", steps)
        text = self.lowering.text(name) if name else ""
        nearest = self.scope_at(start)
        home = self.scope_at(within.start_byte) if within else nearest
        if settings:
            origin.via, text = settings.get("via") or "", settings.get("name") or text
            if settings.get("scope") == "function":
                home = home.enclosing(FUNCTION, CLASS)
        if text in home.unbound:
            return
        function = self.outline.functions.get(value.id) if value and not steps else None
        if function:
            function.declared_as = origin.type
        if entry.kind in VARIABLE_KINDS:
            if settings and (lifted := settings.get("scope")) in LIFTED:
                home = home.enclosing(*LIFTED[lifted])
            # Where methods are not values, a variable that holds a function is still a variable.
            if function and self.roles["method"] & VALUE:
                self._define(entry, name, "function", function.parent or nearest, function, origin)
                return
            if home.kind <= CLASS or "exported" in settings:
                self._define(entry, name, entry.kind, nearest, None, origin)
                return
            if "owner" in captures or "unbound" in settings:
                return
        visible = within.start_byte if within else (value or name or entry.node).end_byte
        binding = Binding(entry.node.start_byte, visible, self.roles["local"], None, [origin])
        binding.hoisted = "hoisted" in settings
        if entry.kind == ALIAS:
            binding.hoisted, binding.transparent, binding.roles = True, True, ANY_ROLE
        (self.outline.file if home.kind == NAMESPACE else home).bind(text, binding)

    def _define(
        self,
        entry: OutlineEntry,
        name_node: Node | None,
        kind: str,
        home: Scope,
        scope: Scope | None,
        origin: Origin | None,
    ) -> None:
        """`home` is the scope that it stands in, and `scope` the one that it opens."""
        settings, lowering = entry.settings, self.lowering
        written = lowering.text(name_node) if name_node else ""
        label, name = names_of(entry, written, lowering, self.syntax)
        if "scope" in settings:
            home = lifted_home(home, settings["scope"])
        owner = entry.captures.get("owner", ABSENT)[0]
        owner_name = last_name(lowering.text(owner)) if owner else ""
        is_bound = "unbound" not in settings
        previous = self._latest.get((home, owner_name, name)) if is_bound else None
        is_plain_variable = kind in VARIABLE_KINDS and not owner
        if origin and is_plain_variable and self._reassigned(home, name, previous, origin):
            return

        draft = DraftDeclaration(
            name, kind_of(kind, label, home, owner), entry.node, home, settings, label
        )
        draft.name_node, draft.owner, draft.owner_name = name_node, owner, owner_name
        draft.hidden = "hidden" in settings or not label or kind == "extension"
        draft.hidden = draft.hidden or (kind == "field" and is_inline_type(home))
        _fill(self._added(draft), entry, scope, origin)
        if previous and previous.kind == draft.kind and kind in FUNCTION_KINDS:
            draft.previous = previous
        if label and is_bound:
            self._latest[home, owner_name, name] = draft
            if not owner:
                self._bind_definition(draft)

    def _reassigned(
        self, home: Scope, name: str, previous: DraftDeclaration | None, origin: Origin
    ) -> bool:
        """Whether it only assigns to a name that is defined or imported already."""
        if not self.syntax.scopes.assignment_declares:
            return False
        if previous is None:
            return name in home.names and any(each.transparent for each in home.names[name])
        if previous.kind in VARIABLE_KINDS:
            add_origin(self.lowering.arena, previous.origins, origin)
        return True

    def _added(self, draft: DraftDeclaration) -> DraftDeclaration:
        draft.index, draft.roles = len(self.drafts), self.roles.get(draft.kind, ANY_ROLE)
        self.drafts.append(draft)
        return draft

    def _bind_definition(self, draft: DraftDeclaration) -> None:
        home, syntax, node = draft.home, self.syntax, draft.node
        # These are found by the resolver, which also sees other files and base classes.
        if home.kind == CLASS and syntax.scopes.class_scope != "body" and not is_module(home):
            return
        if home.kind <= NAMESPACE and home.namespace is not None:
            if "private" not in draft.settings:
                return
            home = self.outline.file
        visible = draft.body.start_byte if draft.body else node.end_byte
        is_local = draft.kind in VARIABLE_KINDS and home.kind > CLASS
        hoisted = not is_local and not syntax.scopes.assignment_declares
        if draft.previous and (syntax.members.overloads or draft.previous.flags & PROTOTYPE):
            for binding in home.names.get(draft.name, ()):
                if binding.draft is draft.previous:
                    binding.draft = draft
                    return
        home.bind(
            draft.name, Binding(node.start_byte, visible, draft.roles, draft, hoisted=hoisted)
        )

    def _parameters(self, scope: Scope, node: Node) -> None:
        assert self.syntax.parameters
        lowering, draft = self.lowering, scope.draft
        parameters = list(self.syntax.parameters(lowering, node))
        start, end, roles = node.start_byte, node.end_byte, self.roles["local"]
        if self.syntax.scopes.explicit_self and draft and parameters and _takes_receiver(draft):
            receiver = parameters[0].pattern
            if receiver and not parameters[0].variadic:
                written = parameters.pop(0).type
                if written and scope.result:
                    result = unquoted(lowering.text(scope.result))
                    scope.returns_self = result in _WORD.findall(lowering.text(written))[-1:]
                binding = Binding(start, end, roles, compute=lambda: lowering.this(receiver))
                scope.bind(lowering.text(receiver), binding)
        scope.parameters = parameters
        for position, parameter in enumerate(parameters):
            for name, steps in self.names_in(parameter.pattern) if parameter.pattern else ():
                origin = Origin(parameter.type, parameter.default, parameter.via, steps)
                binding = Binding(start, end, roles, None, [origin])
                if not parameter.variadic:
                    binding.function, binding.position = scope, position
                scope.bind(lowering.text(name), binding)


def _fill(
    draft: DraftDeclaration, entry: OutlineEntry, scope: Scope | None, origin: Origin | None
) -> None:
    """Give a definition its parts: body, bases, flags, scope and value."""
    captures = entry.captures
    draft.body, draft.extends = captures.get("body", ABSENT)[0], captures.get("extends", ABSENT)[0]
    draft.bases += captures.get("bases", ())
    if entry.settings:
        draft.flags = flags_of(entry.settings)
    if scope:
        draft.scope, scope.draft = scope, scope.draft or draft
        if scope.kind == CLASS:
            draft.flags |= HOLDER
        if origin:
            draft.body = scope.node.child_by_field_name("body")
    if origin or (scope and scope.kind == BLOCK):
        draft.origins.append(origin or Origin(captured(captures, "type"), None))


def add_origin(arena: ExprArena, origins: list[Origin], origin: Origin) -> None:
    if origin.type:
        origins.insert(0, origin)
    elif len(origins) < _MAX_ORIGINS:
        origins.append(origin)
    else:
        arena.lose(f"a variable is followed to at most {_MAX_ORIGINS} values")


def _takes_receiver(draft: DraftDeclaration) -> bool:
    return draft.kind == "method" and "no_receiver" not in draft.settings
