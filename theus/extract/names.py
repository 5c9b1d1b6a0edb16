"""What a name means at a place in a file."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from tree_sitter import Node

from theus.extract.context import FileContext
from theus.extract.scopes import BLOCK, CLASS, FILE, FUNCTION, Binding, Scope, binding_at
from theus.model.declarations import EXTENSION_MARK, WILDCARD
from theus.model.expressions import SELF, TYPE, UNKNOWN, VALUE, Op

if TYPE_CHECKING:
    from theus.extract.lowering import Lowering

MAX_NESTING = 100
_MAX_NARROWINGS, _MAX_TESTS = 500, 6
_MAX_SPELLED_BYTES = 100
_MAX_SPELLINGS = 1 << 15


class _Spellings(dict[bytes, tuple[str, ...]]):
    """The names in each dotted text; none if it is not one, or has a special name in it."""

    def __init__(self, special: frozenset[str]) -> None:
        self._special = special

    def __missing__(self, written: bytes) -> tuple[str, ...]:
        if b"(" in written:
            return ()
        if len(self) > _MAX_SPELLINGS:
            self.clear()
        parts = tuple(written.decode(errors="replace").split("."))
        is_plain = all(map(str.isidentifier, parts)) and self._special.isdisjoint(parts)
        return self.setdefault(written, parts if is_plain else ())


_spellings = cache(_Spellings)


class LexicalNames:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering, self._syntax, self._arena = lowering, lowering.syntax, lowering.arena
        self._starts, self._scopes = (
            lowering.outline.regions.starts,
            lowering.outline.regions.values,
        )
        self._implicit = lowering.syntax.scopes.class_scope == "methods"
        self.context = FileContext(lowering)
        # For each name: where a test of its type is settled, what follows, and the tested name.
        self.narrowings: dict[str, list[tuple[int, int, Callable[[int], int], Node]]] = {}
        # Names that mean the same all through the file.
        self._constant: dict[str, int] = {}
        self._source, self._parts = lowering.source, _spellings(lowering.syntax.special_names)

    def meaning(self, name: str, position: int, role: int) -> int:
        if (result := self._constant.get(name)) is not None:
            return result
        scope = nearest = self._scopes[bisect_right(self._starts, position) - 1]
        bindings = scope.names.get(name)
        binding = bindings[-1] if bindings else None
        if binding is None or binding.visible > position or not binding.roles & role:
            binding, scope = self._search(scope, name, position, role)
        if binding is None:
            namespace = nearest.namespace
            inside = UNKNOWN if namespace is None else self._arena.namespace(namespace)
            result = self._arena.add(Op.GLOBAL, name, role, inside)
        elif binding.draft:
            result = self._lowering.declared(binding.draft)
        else:
            result = binding.expression
            if result is None:
                result = self._bound(name, binding, scope)
            if name in self.narrowings and not binding.transparent:
                result = self._narrowed(name, position, result)
        if self._implicit and name != SELF:
            return self._through_classes(name, role, position, scope, result)
        return result

    def bound(self, name: str, position: int, role: int) -> int | None:
        """The `meaning` of a name that a scope of the file binds. Nothing is added for another."""
        binding, _ = self.lookup(name, position, role)
        if binding is None:
            return None
        if binding.draft or binding.expression is None or name in self.narrowings:
            return self.meaning(name, position, role)
        return binding.expression

    def spelled(self, start: int, end: int, role: int) -> int | None:
        """The meaning of a plain `a.b.c`, or None if those bytes are anything else.

        Most references are such, and reading them as text is far quicker than as a tree.
        """
        if end - start > _MAX_SPELLED_BYTES:
            return None
        parts = self._parts[self._source[start:end]]
        if not parts:
            return None
        name, outer = parts[0], role if len(parts) == 1 else VALUE | (role & TYPE)
        root = self.meaning(name, start, outer)
        if len(parts) == 1:
            return root
        if (
            len(parts) > 2
            and self.narrowings
            and (field := f"{name}.{parts[1]}") in self.narrowings
        ):
            root = self._narrowed(field, start, self._arena.member(root, parts[1], outer))
            parts = parts[1:]
        for member in parts[1:-1]:
            root = self._arena.member(root, member, outer)
        return self._arena.member(root, parts[-1], role)

    def lookup(self, name: str, position: int, role: int) -> tuple[Binding | None, Scope]:
        """The binding that a name has at a position, and the scope where the search ended."""
        scope = self._scopes[bisect_right(self._starts, position) - 1]
        bindings = scope.names.get(name)
        if bindings and (last := bindings[-1]).visible <= position and last.roles & role:
            return last, scope
        return self._search(scope, name, position, role)

    def _search(
        self, scope: Scope, name: str, position: int, role: int
    ) -> tuple[Binding | None, Scope]:
        bindings = scope.names.get(name)
        deferred, in_body_only = False, self._syntax.scopes.class_scope == "body"
        while True:
            kind = scope.kind
            if bindings:
                found, wide = None, self._syntax.scopes.wide_variables
                if kind != CLASS:
                    # A function sees the file as it stands once all of it has run.
                    at = scope.end if deferred and kind == FILE else position
                    found = binding_at(bindings, at, role, deferred, wide)
                elif not deferred or not in_body_only or role & TYPE:
                    found = binding_at(bindings, position, role, deferred, False)
                if found:
                    return found, scope
            if scope.parent is None:
                return None, scope
            if kind == FUNCTION:
                # Defaults and annotations belong to the code around the function.
                deferred = deferred or position >= scope.body_start
            elif kind == CLASS and in_body_only:
                deferred = deferred or (scope.parent.kind == CLASS and not role & TYPE)
            if "closed" in scope.settings:
                role &= ~VALUE
            scope = scope.parent
            bindings = scope.names.get(name)

    def note_constants(self) -> None:
        """Note the names that nothing hides. Call once all names are bound."""
        if self._implicit:
            return
        outline = self._lowering.outline
        inner = set[str]().union(*[scope.names for scope in outline.scopes])
        for name, (binding, *others) in outline.file.names.items():
            if others or name in inner:
                continue
            if binding.hoisted and binding.expression:
                self._constant[name] = binding.expression
            elif binding.draft and binding.draft.scope and binding.roles & VALUE and self.linkable:
                self._constant[name] = self._lowering.declared(binding.draft)

    @cached_property
    def linkable(self) -> set[str] | None:
        """The names that can mean a definition, or None if any name can."""
        outline, drafts = self._lowering.outline, self._lowering.binder.drafts
        if (
            self._implicit
            or self._syntax.scopes.namespace
            or any(d.name == WILDCARD for d in drafts)
        ):
            return None
        return {
            name
            for scope in (outline.file, *outline.scopes)
            for name, bindings in scope.names.items()
            for binding in bindings
            if binding.draft or binding.transparent
        }

    def _bound(self, name: str, binding: Binding, scope: Scope) -> int:
        lowering = self._lowering
        if lowering.nesting > MAX_NESTING:
            return UNKNOWN
        # A variable that is defined in terms of itself finds this.
        binding.expression = UNKNOWN
        lowering.nesting += 1
        if binding.compute:
            value = binding.compute()
        else:
            origins, values = binding.origins or [], []
            if binding.function:
                values = [
                    self.context.parameter(name, binding.function, binding.position, origins[0])
                ]
            values += map(lowering.origin, origins[len(values) :])
            first = scope.names[name][0]
            # A variable keeps the type that it was first given, whatever it is assigned.
            if first is not binding and first.origins and self._syntax.scopes.assignment_declares:
                typed = [origin for origin in first.origins if origin.type]
                origins, values = origins + typed, [*values, *map(lowering.origin, typed)]
            value = values[0] if binding.transparent else lowering.one_of(origins, values)
        lowering.nesting -= 1
        binding.expression = value if binding.transparent else self._arena.held(value)
        return binding.expression

    def _narrowed(self, name: str, position: int, value: int) -> int:
        """Apply the latest tests that are settled here, unless the variable was set again since."""
        settled = [
            (refine, tested)
            for start, end, refine, tested in self.narrowings[name][-_MAX_NARROWINGS:]
            if start <= position < end
        ]
        variable = name.partition(".")[0]
        for refine, tested in settled[-_MAX_TESTS:]:
            before, now = (
                self.lookup(variable, at, VALUE)[0] for at in (tested.start_byte, position)
            )
            if before is now:
                value = refine(value)
        return value

    def _through_classes(self, name: str, role: int, position: int, end: Scope, outer: int) -> int:
        """A name may be a member of each class, or bound receiver, on the way to its binding."""
        receivers, scope = [], self._lowering.scope_at(position)
        while scope is not end and scope.parent:
            draft = scope.draft
            if (own := scope.names.get(SELF)) and own[0].visible <= position and role != TYPE:
                receivers.append(self.meaning(SELF, own[0].visible, VALUE))
            if draft and scope.kind != BLOCK and (scope.kind == CLASS or draft.owner):
                # A class's bases, and a member's owner, are named outside it.
                header = [*draft.bases, draft.owner] if draft.owner else draft.bases
                if not any(node.start_byte <= position < node.end_byte for node in header):
                    receivers.append(self._lowering.receiver(draft))
            scope = scope.parent
        extensions = []
        is_plain = role != TYPE and not name.startswith(EXTENSION_MARK)
        if receivers and self._syntax.members.scoped_extensions and is_plain:
            extensions.append(self.meaning(EXTENSION_MARK + name, position, role))
        for receiver in reversed(receivers):
            outer = self._arena.add(Op.IMPLICIT, name, role, receiver, outer, *extensions) or outer
        return outer
