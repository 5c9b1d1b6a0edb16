"""Find a name outside the scopes of a file: in modules, namespaces and the prelude."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from theus.languages.folders import shared_depth, upward
from theus.languages.modules import Module
from theus.model.declarations import (
    ALIAS,
    CLASS_KINDS,
    PROTOTYPE,
    PROVIDER,
    PUBLIC,
    SHARED_WILDCARD,
    TOP,
    WHOLE,
    WILDCARD,
)
from theus.model.expressions import ANY_ROLE, CALLED, TYPE, VALUE, Op
from theus.resolve import inclusion
from theus.resolve.item_tree import Definition, ItemTree, prelude_of
from theus.resolve.members import in_order, principal
from theus.resolve.memo import LimitError
from theus.resolve.values import (
    EXTERNAL,
    ClassOf,
    ImportedModule,
    Instance,
    Named,
    Value,
    is_known,
    named,
)

if TYPE_CHECKING:
    from theus.resolve.evaluator import Evaluator

_MAX_WILDCARD_MODULES = 2000
_MAX_VARIANTS = 16
# Each unbound name is sought through each.
_MAX_WILDCARDS = 256


class Names:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._trees = evaluator, evaluator.trees
        self._recall, self._vfs = evaluator.memo.recall, evaluator.vfs

    def locate(self, tree: ItemTree, written: str) -> Value | None:
        module = tree.rules.locate(self._vfs, tree.path, written)
        return None if module is None else ImportedModule(module, tree)

    def unbound(self, tree: ItemTree, name: str, role: int, namespace: str | None) -> Value | None:
        """A name that no scope of the file binds."""
        if not tree.path:
            return self.builtin(tree, name, role) or EXTERNAL
        inside = namespace
        while inside is not None:
            if found := self._in_namespace(tree, inside, name, role):
                return found
            if not inside or not tree.syntax.scopes.nested_namespaces:
                break
            if self._vfs.has_namespace(f"{inside}.{name}") and role != CALLED:
                return ImportedModule(Module(namespace=f"{inside}.{name}"), tree)
            inside = inside.rpartition(".")[0]
        if tree.syntax.scopes.includes:
            opened = inclusion.translation_unit(self._evaluator, tree.path).opened
        elif (self._recall(self._count_wildcards, tree.path) or 0) > _MAX_WILDCARDS:
            raise LimitError(f"a name is sought through at most {_MAX_WILDCARDS} wildcard imports")
        else:
            opened = self._wildcards(tree.path, VALUE)
        for module in opened:
            taken = self._through_wildcard(tree, module, name, role)
            if isinstance(taken, Named | ImportedModule):
                return taken
        for path in tree.rules.ambient(self._vfs, tree.path, name):
            if isinstance(taken := self._recall(self._exported, path, name, role), Named):
                return taken
        if namespace is not None and role != CALLED and self._vfs.has_namespace(name):
            return ImportedModule(Module(namespace=name), tree)
        return self.builtin(tree, name, role) or EXTERNAL

    def builtin(self, tree: ItemTree, name: str, role: int) -> Named | None:
        prelude = prelude_of(tree)
        found = prelude.by_name.get(name, ()) if prelude else ()
        fitting = [d for d in found if d.parent == TOP and d.roles & role]
        return named(fitting) if fitting else None

    def in_module(self, imported: ImportedModule, name: str, role: int) -> Value | None:
        module, tree = imported.module, imported.tree
        if module.file is None and module.namespace is None and not module.folders:
            # The standard library's own names may be in the prelude.
            if module.package is None:
                return self.builtin(tree, name, role) or imported
            return EXTERNAL
        found = self._recall(self._exported, module.file, name, role) if module.file else None
        if found is None and module.namespace is not None:
            found = self._in_namespace(tree, module.namespace, name, role)
            inner = f"{module.namespace}.{name}".lstrip(".")
            if found is None and role != CALLED and self._vfs.has_namespace(inner):
                return ImportedModule(Module(namespace=inner), tree)
            found = found or self.builtin(tree, name, role)
        on_disk = module.folders or module.file
        if on_disk and not is_known(found):
            submodule = tree.rules.submodule(self._vfs, module, name)
            return ImportedModule(submodule, tree) if submodule else found
        if found is None and module.namespace is not None and module.file is None:
            return ImportedModule(Module(), tree)
        return found

    def whole(self, value: Value | None) -> Value | None:
        """What a module stands for when it is called or extended. Any other value is itself."""
        for _ in range(8):
            if not isinstance(value, ImportedModule):
                break
            if value.module.file is None:
                return EXTERNAL
            value = self.own_whole(value.module.file)
        return value

    def own_whole(self, path: str) -> Value | None:
        return self._recall(self._own_export, path, WHOLE, ANY_ROLE)

    def provided(self, tree: ItemTree, name: str, skip_own: int) -> Value | None:
        """The provider of a name in the file, or else in the files that surround it."""
        for path in (tree.path, *tree.rules.surroundings(self._vfs, tree.path))[skip_own:]:
            found = self._recall(self._exported, path, name, VALUE)
            if isinstance(found, Named) and found.found[0][0].flags & PROVIDER:
                return Named(found.found, inferred=True)
        return None

    def automatic(self, tree: ItemTree) -> list[Definition]:
        """The providers that are run for each of the file's functions that takes any."""
        paths = (tree.path, *tree.rules.surroundings(self._vfs, tree.path))
        return [provider for path in paths for provider in self._trees.automatic(path)]

    def sees(self, tree: ItemTree, holder: Definition) -> bool:
        """Whether the file is in a class's namespace, or imports that or the class's members."""
        self._trees.touch(holder)
        if not holder.namespace:
            return True
        around = f"{holder.namespace}."
        return any(f"{d.namespace}.".startswith(around) for d in tree.children(TOP)) or any(
            (isinstance(source, ImportedModule) and source.module.namespace == holder.namespace)
            or _is_class(source, holder)
            for source in self._wildcards(tree.path, VALUE)
        )

    def _exported(self, path: str, name: str, role: int) -> Value | None:
        if found := self._own_export(path, name, role):
            return found
        # Modules that re-export each other are walked here, without recursion.
        queue, seen = [path], {path}
        while queue:
            if len(seen) > _MAX_WILDCARD_MODULES:
                raise LimitError(f"a name is sought in at most {_MAX_WILDCARD_MODULES:,} modules")
            for source in self._wildcards(queue.pop(), TYPE):
                file = source.module.file if isinstance(source, ImportedModule) else None
                if file is None:
                    found = self._evaluator.members.find(source, name, role)
                    if isinstance(found, Named):
                        return found
                elif file not in seen and self._is_public(file, name):
                    if found := self._recall(self._own_export, file, name, role):
                        return found
                    seen.add(file)
                    queue.append(file)
        whole = self._recall(self._own_export, path, WHOLE, ANY_ROLE)
        found = whole and self._evaluator.members.find(self._evaluator.held(whole), name, role)
        if isinstance(found, Named) and found.inferred:
            return Named(found.found, found.instance, found.receiver)
        return found

    def _own_export(self, path: str, name: str, role: int) -> Value | None:
        fitting = [d for d in self._trees.members(path, TOP, name) if d.roles & role]
        if defined := [d for d in fitting if d.kind != ALIAS]:
            return named(in_order(defined))
        choices: list[Named] = []
        for alias in reversed(fitting):
            if not self._is_own_submodule(alias):
                found = self._evaluator.evaluate(alias.tree, alias.value, {})
                if isinstance(found, Named):
                    choices.append(found)
                elif is_known(found) or (found and not choices and alias is fitting[0]):
                    return found
        # A name that is both a type and a value is exported twice.
        if len(choices) > 1:
            return Named(tuple(dict.fromkeys(f for choice in choices for f in choice.found)))
        return choices[0] if choices else None

    def _is_own_submodule(self, alias: Definition) -> bool:
        """A package that imports a name from itself means its submodule."""
        expression = alias.tree.expressions[alias.value]
        if expression[0] != Op.MEMBER or expression[1] != alias.name:
            return False
        source = self._evaluator.evaluate(alias.tree, expression[3], {})
        return isinstance(source, ImportedModule) and source.module.file == alias.tree.path

    def _wildcards(self, path: str, use: int) -> list[Value]:
        """Those that the file itself uses (`VALUE`), or passes on (`TYPE`); the last one first."""
        return self._recall(self._find_wildcards, path, use) or []

    def _count_wildcards(self, path: str) -> int:
        return sum(bool(alias.roles & VALUE) for alias in self._trees.members(path, TOP, WILDCARD))

    def _find_wildcards(self, path: str, use: int) -> list[Value]:
        aliases = reversed(self._trees.members(path, TOP, WILDCARD))
        values = [self._evaluator.value(a.tree, a.value, {}) for a in aliases if a.roles & use]
        if use == VALUE and (tree := self._trees.get(path)):
            values += self._project_wildcards(tree)
        return [value for value in values if value]

    def _project_wildcards(self, tree: ItemTree) -> list[Value | None]:
        rules, vfs = tree.rules, self._vfs
        project = rules.project(vfs, tree.path)
        if project is None:
            return []
        values = [
            self._evaluator.value_of(shared)
            for shared in self.namespace_members(tree.syntax.family, "", SHARED_WILDCARD)
            if rules.project(vfs, shared.tree.path) == project
        ]
        opened = rules.opened(vfs, tree.path)
        return [*values, *[ImportedModule(Module(namespace=name), tree) for name in opened]]

    def _through_wildcard(
        self, tree: ItemTree, source: Value, name: str, role: int
    ) -> Value | None:
        if not isinstance(source, ImportedModule):
            return self._evaluator.members.find(source, name, role)
        module = source.module
        if module.file:
            if not self._is_public(module.file, name):
                return None
            return self._recall(self._exported, module.file, name, role)
        if module.namespace is None or tree.syntax.scopes.is_private(name):
            return None
        return self._in_namespace(tree, module.namespace, name, role)

    def _is_public(self, path: str, name: str) -> bool:
        tree, listed = self._trees.get(path), self._recall(self._public_names, path)
        if listed is not None:
            return name in listed
        return not (tree and tree.syntax.scopes.is_private(name))

    def _public_names(self, path: str) -> set[str] | None:
        lists = self._trees.members(path, TOP, PUBLIC)
        if not lists or not all(listed.value for listed in lists):
            return None
        return {
            name for listed in lists for name in listed.tree.expressions[listed.value][1].split()
        }

    def _in_namespace(self, tree: ItemTree, namespace: str, name: str, role: int) -> Named | None:
        family = tree.syntax.family
        if tree.syntax.scopes.includes:
            found = inclusion.candidates(self._evaluator, tree, namespace, name, role)
        else:
            found = self.namespace_members(family, namespace, name)
        if not found:
            return None
        if (
            len(found) > 1
            and found[0].opens
            and (parts := self._recall(self._parts_by_folder, family, namespace, name, role))
        ):
            return named(next(parts[place] for place in upward(tree.path) if place in parts))
        self._evaluator.memo.spend(len(found))
        sees, vfs = tree.rules.sees, self._vfs
        fitting = [d for d in found if d.roles & role and sees(vfs, tree.path, d.tree.path)]
        if fitting and tree.syntax.scopes.includes:
            fitting = inclusion.reachable(self._evaluator, tree, fitting)
        if not fitting:
            return None
        if role & CALLED and any(d.kind in CLASS_KINDS for d in fitting) and role != CALLED:
            fitting = [d for d in fitting if d.kind in CLASS_KINDS]
        if tree.syntax.members.namespace_types:
            fitting = principal(fitting)
        if tree.syntax.scopes.includes:
            return _nearest(tree, fitting)
        if all(definition.tree is fitting[0].tree for definition in fitting):
            return named(in_order(fitting))
        return _nearest(tree, fitting)

    def _parts_by_folder(
        self, family: str, namespace: str, name: str, role: int
    ) -> dict[str, list[Definition]]:
        """For each folder and file, the parts of a reopened type in the first file that has any.

        Thousands of files may reopen it and name it, so each cannot be compared with all.
        """
        fitting = [d for d in self.namespace_members(family, namespace, name) if d.roles & role]
        if not all(d.opens for d in fitting):
            return {}
        nearest: dict[str, list[Definition]] = {}
        for path, parts in groupby(principal(fitting), lambda part: part.tree.path):
            ordered = in_order(list(parts))
            for place in upward(path):
                nearest.setdefault(place, ordered)
        return nearest

    def namespace_members(self, family: str, namespace: str, name: str) -> list[Definition]:
        return self._recall(self._find_namespace_members, family, namespace, name) or []

    def _find_namespace_members(self, family: str, namespace: str, name: str) -> list[Definition]:
        found = self._trees.declaring(name, "in", family, namespace)
        return [definition for definition in found if definition.namespace == namespace]


def _is_class(value: Value, of: Definition) -> bool:
    instance = value.instance if isinstance(value, ClassOf) else None
    return isinstance(instance, Instance) and instance.of is of


def _nearest(tree: ItemTree, rivals: list[Definition]) -> Named:
    """Programs in one repository may each define a name. The asker means the closest one.

    A few that are as close as each other are one thing, written once for each platform.
    """

    def distance(definition: Definition) -> tuple[bool, int]:
        return bool(definition.flags & PROTOTYPE), -shared_depth(tree.path, definition.tree.path)

    rivals = sorted(rivals, key=distance)
    if tree.syntax.members.overloads:
        return named(rivals)
    by_tree: dict[ItemTree, list[Definition]] = {}
    for rival in rivals:
        if distance(rival) == distance(rivals[0]):
            by_tree.setdefault(rival.tree, []).append(rival)
    if tree.syntax.scopes.includes:
        # Each branch of a conditional may define it, within one file too.
        nearest, *others = [named([rival]) for own in by_tree.values() for rival in own]
    else:
        nearest, *others = [named(in_order(own)) for own in by_tree.values()]
    if rivals[0].kind not in CLASS_KINDS:
        if len(others) >= _MAX_VARIANTS:
            raise LimitError(
                f"a name with more than {_MAX_VARIANTS} equally near definitions is not followed"
            )
        nearest.others = tuple(others)
    return nearest
