"""Declare tables and models, then link keys, queries and migrations to them."""

from typing import NamedTuple

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactFile, FactIndex
from theus.entities.facts import At
from theus.entities.tables.facts import ModelUse, Relation, Table, TableUse
from theus.entities.tables.models import Mapped, Models
from theus.entities.tables.names import Known, is_assumable, table_name
from theus.model.graph import EXACT, INFERRED
from theus.model.ids import entity_id

_OF_MODEL = -1


class _Declaration(NamedTuple):
    rank: int
    file: FactFile
    at: At
    name: str
    form: str = "table"


def link(facts: FactIndex, graph: EntityGraph) -> None:
    tables = _Tables(facts, graph)
    for model in tables.models.all:
        tables.link_model(model)
    for file, use in facts.each(TableUse):
        tables.link_table_use(file, use)
    for file, named in facts.each(ModelUse):
        tables.link_model_use(file, named)


def _table(name: str) -> str:
    return entity_id("table", name)


def _join_table(model: Mapped, holder: Mapped, relation: Relation) -> str:
    if relation.join_table:
        return table_name(holder.file.text(relation.join_table))
    return model.table and relation.join_suffix and table_name(model.table + relation.join_suffix)


class _Tables:
    def __init__(self, facts: FactIndex, graph: EntityGraph) -> None:
        self._graph, self.models = graph, Models(facts)
        declarations = [
            _Declaration(table.rank, file, table.at, name, table.form)
            for file, table in facts.each(Table)
            if (name := table_name(file.text(table.name)))
        ]
        for model in self.models.all:
            file, at = model.file, model.fact.at
            model.entity = graph.declare(file, at, "model", model.label)
            if model.has_own_table:
                declarations.append(_Declaration(_OF_MODEL, file, at, model.table))
            for holder, relation in model.relations():
                if name := _join_table(model, holder, relation):
                    place = At(at.source, relation.line, relation.line) if holder is model else at
                    declarations.append(_Declaration(_OF_MODEL, file, place, name))
        for each in sorted(declarations, key=lambda each: (each.file.is_test, each.rank)):
            graph.declare(each.file, each.at, "table", each.name, f"{each.form} {each.name}")
        self._known = Known(each.name for each in declarations)

    def link_model(self, model: Mapped) -> None:
        file, refer = model.file, self._graph.refer
        if model.table:
            refer(file, model.entity, _table(model.table), lines=(model.fact.at.line,))
        if model.has_own_table and model.parent and model.parent.table:
            refer(file, _table(model.table), _table(model.parent.table))
        for holder, relation in model.relations():
            other = self._other_end(model, holder, relation)
            ends = [other.table if other else self._keyed_table(holder.file, relation)]
            if other and not relation.ref and holder is model:
                # No other edge ties the two classes, since a string names the one.
                at = At(model.fact.at.source, relation.line, relation.line)
                self._graph.use(file, at, other.entity)
            if source := _join_table(model, holder, relation):
                ends.append(model.table)
            elif relation.holds_key:
                source = model.table
            for end in ends:
                if source and end:
                    refer(file, _table(source), _table(end))

    def link_table_use(self, file: FactFile, use: TableUse) -> None:
        graph, written = self._graph, file.text(use.name)
        if use.family:
            name = written.rpartition(".")[2]
            model = self.models.named(file, use.family, name, None)
            if model and name == (model.fact.alias or model.fact.name):
                graph.use(file, use.at, model.entity)
                return
        if not (name := table_name(written)):
            return
        if found := self._known.match(name):
            entity, confidence = _table(found[0]), found[1] if use.is_certain else INFERRED
        elif use.is_certain and not use.family and is_assumable(name):
            entity, confidence = graph.assume(file, "table", name), EXACT
        else:
            return
        graph.use(file, use.at, entity, confidence=confidence)
        if use.owner and (owner := self._known.match(table_name(file.text(use.owner)))):
            graph.refer(file, _table(owner[0]), entity, confidence=confidence)

    def link_model_use(self, file: FactFile, use: ModelUse) -> None:
        prefix = use.prefix or self.models.prefix(use.family, use.prefix_keys)
        model = self.models.of_class(file, use.family, use.ref)
        if model is None and use.name:
            model = self.models.named(file, use.family, use.name, prefix)
        if model:
            self._graph.use(file, use.at, model.entity)
            if use.changes_table and model.table:
                self._graph.use(file, use.at, _table(model.table))

    def _other_end(self, model: Mapped, holder: Mapped, relation: Relation) -> Mapped | None:
        family = model.fact.family
        if relation.ref:
            return self.models.of_class(holder.file, family, relation.ref)
        prefix = model.prefix if relation.prefix == "" else relation.prefix
        return self.models.named(holder.file, family, relation.name, prefix)

    def _keyed_table(self, file: FactFile, relation: Relation) -> str:
        found = self._known.match(table_name(file.text(relation.table)))
        return found[0] if found else ""
