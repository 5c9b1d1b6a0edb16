"""Say which classes are models, and which table each one has."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from theus.entities.fact_index import FactFile, FactIndex
from theus.entities.tables.facts import Model, ModelBase, Naming, Prefix, Registration, Relation
from theus.entities.tables.names import table_name
from theus.languages.folders import shared_depth

_MAX_DEPTH = 40


@dataclass(eq=False, slots=True)
class Mapped:
    """A class, with what it inherits."""

    file: FactFile
    fact: Model
    is_settled: bool = False
    is_model: bool = False
    # The nearest model above it that is not abstract.
    parent: "Mapped | None" = None
    splits: bool = False
    naming: str = ""
    own_table: str = ""
    own_prefix: str | None = None
    prefix: str | None = None
    table: str = ""
    # The classes whose fields and relations it has: itself and its abstract bases.
    holders: "dict[Mapped, None]" = field(default_factory=dict)
    implicit_key: str = ""
    # As a `Registration` has them.
    renamed: dict[str, str] = field(default_factory=dict)
    embedded: tuple[str, ...] = ()
    label: str = ""
    entity: str = ""

    @property
    def has_own_table(self) -> bool:
        return bool(self.table) and not (self.parent and self.parent.table == self.table)

    def relations(self) -> Iterator[tuple["Mapped", Relation]]:
        for holder in self.holders:
            for relation in holder.fact.relations:
                yield holder, relation


class Models:
    def __init__(self, facts: FactIndex) -> None:
        self._facts = facts
        prefixes = sorted(facts.each(Prefix), key=lambda found: not found.fact.is_assumed)
        self._prefixes = {(each.family, each.key): each.prefix for _, each in prefixes}
        self._namings = {each.family: each.naming for _, each in facts.each(Naming)}
        classes = [Mapped(file, fact) for file, fact in facts.each(Model)]
        self._classes = {
            (each.fact.family, each.file[each.fact.ref].location): each
            for each in classes
            if each.file[each.fact.ref].location
        }
        self._register()
        self._spread(classes)
        for each in classes:
            self._settle(each, 0)
        self.all = [each for each in classes if each.is_model and not each.fact.is_abstract]
        self._named: dict[tuple[str, str], list[Mapped]] = defaultdict(list)
        self._prefixed: dict[tuple[str, str, str | None], list[Mapped]] = defaultdict(list)
        for each in self.all:
            for name in {each.fact.name.lower(), (each.fact.alias or each.fact.name).lower()}:
                self._named[each.fact.family, name].append(each)
                self._prefixed[each.fact.family, name, each.prefix].append(each)
        self._label()

    def of_class(self, file: FactFile, family: str, ref: int) -> Mapped | None:
        found = self.class_of(file, family, ref)
        return found if found and found.entity else None

    def named(self, file: FactFile, family: str, name: str, prefix: str | None) -> Mapped | None:
        """Of several, the one that is nearest to the file, if one is."""
        key = family, name.lower()
        found = self._named.get(key) if prefix is None else self._prefixed.get((*key, prefix))
        if not found or len(found) == 1:
            return found[0] if found else None
        shared = [shared_depth(file.path, each.file.path) for each in found]
        return found[shared.index(max(shared))] if shared.count(max(shared)) == 1 else None

    def prefix(self, family: str, keys: tuple[str, ...]) -> str | None:
        known = self._prefixes
        return next((known[family, key] for key in keys if (family, key) in known), None)

    def naming_of(self, model: Mapped) -> str:
        return model.naming or self._namings.get(model.fact.family, "")

    def _register(self) -> None:
        for file, each in self._facts.each(Registration):
            if (model := self.class_of(file, each.family, each.ref)) is None:
                continue
            fact = model.fact
            model.renamed |= each.columns
            model.embedded += each.embedded
            # The facts are shared with other passes.
            model.fact = replace(
                fact,
                is_root=True,
                is_abstract=False,
                table=(file.text(each.table),) if each.table else fact.table,
                schema=each.schema or fact.schema,
                alias=fact.alias or each.alias,
                defaults={"": each.alias} if each.alias and not fact.alias else fact.defaults,
            )

    def _spread(self, classes: list[Mapped]) -> None:
        pending = [each for each in classes if each.fact.is_root]
        for model in pending:
            left_out = {
                *model.embedded,
                *(name for name, kept in model.renamed.items() if not kept),
            }
            for relation in model.fact.relations:
                if relation.spreads and relation.field not in left_out:
                    other = self.class_of(model.file, model.fact.family, relation.ref)
                    if other and not other.fact.is_root and not other.fact.is_abstract:
                        other.fact = replace(other.fact, is_root=True)
                        pending.append(other)

    def class_of(self, file: FactFile, family: str, ref: int) -> Mapped | None:
        for location in (file[ref].location, *file[ref].sources):
            if found := self._classes.get((family, location)):
                return found
        return None

    def _settle(self, model: Mapped, depth: int) -> None:
        if model.is_settled or depth > _MAX_DEPTH:
            return
        file, fact = model.file, model.fact
        model.is_settled, model.is_model, model.splits = True, fact.is_root, fact.splits
        model.naming, model.own_prefix = fact.naming, fact.prefix
        model.own_table = file.text(fact.table)
        model.holders[model], model.implicit_key = None, fact.implicit_key
        for ref in fact.bases:
            if base := self.class_of(file, fact.family, ref):
                self._settle(base, depth + 1)
                _inherit(model, base)
                continue
            for _, allocation in self._facts.objects(ModelBase, file[ref]):
                if allocation.family == fact.family:
                    model.is_model, model.naming = True, model.naming or allocation.naming
        if model.is_model and not fact.is_abstract:
            own = model.own_prefix
            model.prefix = self.prefix(fact.family, fact.prefix_keys) if own is None else own
            model.table = self._table(model)

    def _table(self, model: Mapped) -> str:
        fact = model.fact
        if not (name := model.own_table):
            if fact.shares and model.parent and model.parent.table and not model.splits:
                return model.parent.table
            name = fact.defaults.get(self.naming_of(model), "")
            name = name and (model.prefix or "") + name
        return table_name(f"{fact.schema}.{name}")

    def _label(self) -> None:
        """A name, qualified as far as it takes to stand for one class in its project."""
        left = self.all
        for step in range(4):
            labels = [(self._facts.scope(m.file.path), _qualified(m, step)) for m in left]
            counts = Counter(labels)
            for model, label in zip(left, labels, strict=True):
                model.label = label[1]
            left = [model for model, label in zip(left, labels, strict=True) if counts[label] > 1]


def _inherit(model: Mapped, base: Mapped) -> None:
    model.is_model |= base.is_model
    model.splits |= base.splits
    model.naming = model.naming or base.naming
    if base.is_model and not base.fact.is_abstract:
        model.parent = model.parent or base
        return
    model.parent = model.parent or base.parent
    model.holders = base.holders | model.holders
    model.implicit_key = base.implicit_key and model.implicit_key
    if model.fact.takes_settings:
        model.own_table = model.own_table or base.own_table
        model.own_prefix = base.own_prefix if model.own_prefix is None else model.own_prefix


def _qualified(model: Mapped, step: int) -> str:
    fact, path = model.fact, model.file.path
    if step == 0:
        return fact.name
    if step == 1:
        qualifier = fact.qualifier or (model.prefix or "").removesuffix("_")
        return f"{qualifier}.{fact.name}" if qualifier else fact.name
    module = posixpath.splitext(path)[0].replace("/", ".") if step == 2 else path
    return f"{module}.{fact.at.source or fact.name}"
