"""Find a name outside the scopes of a file: in modules, namespaces and the prelude."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theus.languages.folders import shared_depth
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
_MAX_VARIANTS = 8


class Names:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._units = evaluator, evaluator.units
        self._recall, self._workspace = evaluator.memo.recall, evaluator.workspace

    def locate(self, unit: ItemTree, written: str) -> Value | None:
        module = unit.rules.locate(self._workspace, unit.path, written)
        return None if module is None else ImportedModule(module, unit)

    def unbound(self, unit: ItemTree, name: str, role: int, namespace: str | None) -> Value | None:
        """A name that no scope of the file binds."""
        if not unit.path:
            return self.builtin(unit, name, role) or EXTERNAL
        inside = namespace
        while inside is not None:
            if found := self._in_namespace(unit, inside, name, role):
                return found
            if not inside or not unit.syntax.nested_namespaces:
                break
            if self._workspace.has_namespace(f"{inside}.{name}") and role != CALLED:
                return ImportedModule(Module(namespace=f"{inside}.{name}"), unit)
            inside = inside.rpartition(".")[0]
        if unit.syntax.includes:
            opened = inclusion.pasted(self._evaluator, unit.path).opened
        else:
            opened = self._wildcards(unit.path, VALUE)
        for module in opened:
            taken = self._through_wildcard(unit, module, name, role)
            if isinstance(taken, Named | ImportedModule):
                return taken
        if namespace is not None and role != CALLED and self._workspace.has_namespace(name):
            return ImportedModule(Module(namespace=name), unit)
        return self.builtin(unit, name, role) or EXTERNAL

    def builtin(self, unit: ItemTree, name: str, role: int) -> Named | None:
        prelude = prelude_of(unit)
        found = prelude.by_name.get(name, ()) if prelude else ()
        fitting = [d for d in found if d.parent == TOP and d.roles & role]
        return named(fitting) if fitting else None

    def in_module(self, imported: ImportedModule, name: str, role: int) -> Value | None:
        module, unit = imported.module, imported.unit
        if module.file is None and module.namespace is None and not module.folders:
            # The standard library's own names may be in the prelude.
            if module.package is None:
                return self.builtin(unit, name, role) or imported
            return EXTERNAL
        found = self._recall(self._exported, module.file, name, role) if module.file else None
        if found is None and module.namespace is not None:
            found = self._in_namespace(unit, module.namespace, name, role)
            inner = f"{module.namespace}.{name}".lstrip(".")
            if found is None and role != CALLED and self._workspace.has_namespace(inner):
                return ImportedModule(Module(namespace=inner), unit)
            found = found or self.builtin(unit, name, role)
        on_disk = module.folders or module.file
        if on_disk and not is_known(found):
            submodule = unit.rules.submodule(self._workspace, module, name)
            return ImportedModule(submodule, unit) if submodule else found
        if found is None and module.namespace is not None and module.file is None:
            return ImportedModule(Module(), unit)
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

    def provided(self, unit: ItemTree, name: str, skip_own: int) -> Value | None:
        """The provider of a name in the file, or else in the files that surround it."""
        for path in (unit.path, *unit.rules.surroundings(self._workspace, unit.path))[skip_own:]:
            found = self._recall(self._exported, path, name, VALUE)
            if isinstance(found, Named) and found.found[0][0].flags & PROVIDER:
                return Named(found.found, inferred=True)
        return None

    def automatic(self, unit: ItemTree) -> list[Definition]:
        """The providers that are run for each of the file's functions that takes any."""
        paths = (unit.path, *unit.rules.surroundings(self._workspace, unit.path))
        return [provider for path in paths for provider in self._units.automatic(path)]

    def sees(self, unit: ItemTree, holder: Definition) -> bool:
        """Whether the file is in a class's namespace, or imports that or the class's members."""
        self._units.touch(holder)
        if not holder.namespace:
            return True
        around = f"{holder.namespace}."
        return any(f"{d.namespace}.".startswith(around) for d in unit.children(TOP)) or any(
            (isinstance(source, ImportedModule) and source.module.namespace == holder.namespace)
            or _is_class(source, holder)
            for source in self._wildcards(unit.path, VALUE)
        )

    def _exported(self, path: str, name: str, role: int) -> Value | None:
        if found := self._own_export(path, name, role):
            return found
        # Modules that re-export each other are walked here, without recursion.
        queue, seen = [path], {path}
        while queue and len(seen) < _MAX_WILDCARD_MODULES:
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
        fitting = [d for d in self._units.members(path, TOP, name) if d.roles & role]
        if defined := [d for d in fitting if d.kind != ALIAS]:
            return named(in_order(defined))
        choices: list[Named] = []
        for alias in reversed(fitting):
            if not self._is_own_submodule(alias):
                found = self._evaluator.evaluate(alias.unit, alias.value, {})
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
        expression = alias.unit.expressions[alias.value]
        if expression[0] != Op.MEMBER or expression[1] != alias.name:
            return False
        source = self._evaluator.evaluate(alias.unit, expression[3], {})
        return isinstance(source, ImportedModule) and source.module.file == alias.unit.path

    def _wildcards(self, path: str, use: int) -> list[Value]:
        """Those that the file itself uses (`VALUE`), or passes on (`TYPE`); the last one first."""
        return self._recall(self._find_wildcards, path, use) or []

    def _find_wildcards(self, path: str, use: int) -> list[Value]:
        aliases = reversed(self._units.members(path, TOP, WILDCARD))
        values = [self._evaluator.value(a.unit, a.value, {}) for a in aliases if a.roles & use]
        if use == VALUE and (unit := self._units.get(path)):
            values += self._project_wildcards(unit)
        return [value for value in values if value]

    def _project_wildcards(self, unit: ItemTree) -> list[Value | None]:
        rules, workspace = unit.rules, self._workspace
        project = rules.project(workspace, unit.path)
        if project is None:
            return []
        values = [
            self._evaluator.value_of(shared)
            for shared in self.namespace_members(unit.syntax.family, "", SHARED_WILDCARD)
            if rules.project(workspace, shared.unit.path) == project
        ]
        opened = rules.opened(workspace, unit.path)
        return [*values, *[ImportedModule(Module(namespace=name), unit) for name in opened]]

    def _through_wildcard(
        self, unit: ItemTree, source: Value, name: str, role: int
    ) -> Value | None:
        if not isinstance(source, ImportedModule):
            return self._evaluator.members.find(source, name, role)
        module = source.module
        if module.file:
            if not self._is_public(module.file, name):
                return None
            return self._recall(self._exported, module.file, name, role)
        if module.namespace is None or unit.syntax.is_private(name):
            return None
        return self._in_namespace(unit, module.namespace, name, role)

    def _is_public(self, path: str, name: str) -> bool:
        unit, listed = self._units.get(path), self._recall(self._public_names, path)
        if listed is not None:
            return name in listed
        return not (unit and unit.syntax.is_private(name))

    def _public_names(self, path: str) -> set[str] | None:
        lists = self._units.members(path, TOP, PUBLIC)
        if not lists or not all(listed.value for listed in lists):
            return None
        return {
            name for listed in lists for name in listed.unit.expressions[listed.value][1].split()
        }

    def _in_namespace(self, unit: ItemTree, namespace: str, name: str, role: int) -> Named | None:
        found = self.namespace_members(unit.syntax.family, namespace, name)
        sees, workspace = unit.rules.sees, self._workspace
        fitting = [d for d in found if d.roles & role and sees(workspace, unit.path, d.unit.path)]
        if fitting and unit.syntax.includes:
            fitting = inclusion.reachable(self._evaluator, unit, fitting)
        if not fitting:
            return None
        if role & CALLED and any(d.kind in CLASS_KINDS for d in fitting) and role != CALLED:
            fitting = [d for d in fitting if d.kind in CLASS_KINDS]
        if unit.syntax.namespace_types:
            fitting = principal(fitting)
        if unit.syntax.includes:
            return _nearest(unit, fitting)
        if all(definition.unit is fitting[0].unit for definition in fitting):
            return named(in_order(fitting))
        return _nearest(unit, fitting)

    def namespace_members(self, family: str, namespace: str, name: str) -> list[Definition]:
        return self._recall(self._find_namespace_members, family, namespace, name) or []

    def _find_namespace_members(self, family: str, namespace: str, name: str) -> list[Definition]:
        found = self._units.declaring(name, "in", family, namespace)
        return [definition for definition in found if definition.namespace == namespace]


def _is_class(value: Value, of: Definition) -> bool:
    instance = value.instance if isinstance(value, ClassOf) else None
    return isinstance(instance, Instance) and instance.of is of


def _nearest(unit: ItemTree, rivals: list[Definition]) -> Named:
    """Programs in one repository may each define a name. The asker means the closest one.

    A few that are as close as each other are one thing, written once for each platform.
    """

    def distance(definition: Definition) -> tuple[bool, int]:
        return bool(definition.flags & PROTOTYPE), -shared_depth(unit.path, definition.unit.path)

    rivals = sorted(rivals, key=distance)
    if unit.syntax.overloads:
        return named(rivals)
    by_unit: dict[ItemTree, list[Definition]] = {}
    for rival in rivals:
        if distance(rival) == distance(rivals[0]):
            by_unit.setdefault(rival.unit, []).append(rival)
    if unit.syntax.includes:
        # Each branch of a conditional may define it, within one file too.
        nearest, *others = [named([rival]) for own in by_unit.values() for rival in own]
    else:
        nearest, *others = [named(in_order(own)) for own in by_unit.values()]
    if len(others) < _MAX_VARIANTS and rivals[0].kind not in CLASS_KINDS:
        nearest.others = tuple(others)
    return nearest
