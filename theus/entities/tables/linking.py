"""Declare tables and models, then link keys, queries and migrations to them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactFile, FactIndex
from theus.entities.facts import HOLE, At
from theus.entities.tables.columns import Columns
from theus.entities.tables.facts import Mapper, ModelUse, Relation, Table, TableUse
from theus.entities.tables.models import Mapped, Models
from theus.entities.tables.names import Known, column_name, is_assumable, table_name
from theus.entities.tables.schema import Schema
from theus.model.graph import EXACT, INFERRED
from theus.model.ids import entity_id
from theus.text.roles import is_migration

_OF_MODEL = -1
_END = re.compile(r"\{((?:own|other)(?:_table)?)\}")


class _Declaration(NamedTuple):
    rank: int
    file: FactFile
    at: At
    name: str
    form: str = "table"
    columns: tuple[str, ...] = ()


def link(facts: FactIndex, graph: EntityGraph) -> None:
    tables = _Tables(facts, graph)
    for model in tables.models.all:
        tables.link_model(model)
    mappers = {each.name: (file, each.methods) for file, each in facts.each(Mapper)}
    for file, use in facts.each(TableUse):
        tables.link_table_use(file, use)
        owner, _, name = use.method.rpartition(".")
        if owner in mappers and (at := mappers[owner][1].get(name)):
            columns = tuple((column, at.line) for column, _ in use.columns)
            tables.link_table_use(mappers[owner][0], replace(use, at=at, columns=columns))
    for file, named in facts.each(ModelUse):
        tables.link_model_use(file, named)


def _table(name: str) -> str:
    return entity_id("table", name)


def _filled(template: str, model: Mapped, other: Mapped | None, relation: Relation) -> str:
    ends = {"own": model.fact.name, "other": other.fact.name if other else relation.name}
    ends |= {"own_table": model.table, "other_table": other.table if other else HOLE}
    return _END.sub(lambda found: ends[found[1]] or HOLE, template)


class _Tables:
    def __init__(self, facts: FactIndex, graph: EntityGraph) -> None:
        self._graph, self.models, self._schema = graph, Models(facts), Schema(facts)
        declarations = [
            _Declaration(table.rank, file, table.at, name, table.form)
            for file, table in facts.each(Table)
            if (name := table_name(file.text(table.name))) and name not in self._schema.gone
        ]
        for model in self.models.all:
            model.entity = graph.declare(model.file, model.fact.at, "model", model.label)
            model.table = "" if model.table in self._schema.gone else model.table
        for model in self.models.all:
            declarations += self._declared_by(model)
        for each in sorted(declarations, key=lambda each: (each.file.is_test, each.rank)):
            graph.declare(each.file, each.at, "table", each.name, f"{each.form} {each.name}")
        self._known = Known(each.name for each in declarations)
        self._columns = Columns(graph, self.models, self._schema)
        for model in self.models.all:
            self._columns.declare_model(model)
        self._columns.declare_schema()
        for each in declarations:
            for column in (
                () if each.file.is_test or each.name in self._schema.columns else each.columns
            ):
                self._columns.declare(each.file, each.at, each.name, column_name(column))

    def _declared_by(self, model: Mapped) -> Iterator[_Declaration]:
        file, at = model.file, model.fact.at
        if model.has_own_table:
            yield _Declaration(_OF_MODEL, file, at, model.table)
        for holder, relation in model.relations():
            if name := self._join_table(model, holder, relation):
                place = At(at.source, relation.line, relation.line) if holder is model else at
                other = self._other_end(model, holder, relation)
                columns = tuple(
                    _filled(each, model, other, relation) for each in relation.join_columns
                )
                yield _Declaration(_OF_MODEL, file, place, name, columns=columns)

    def _join_table(self, model: Mapped, holder: Mapped, relation: Relation) -> str:
        if relation.join_table:
            return table_name(holder.file.text(relation.join_table))
        if not model.table or not relation.join_suffix:
            return ""
        other = self._other_end(model, holder, relation)
        return table_name(model.table + _filled(relation.join_suffix, model, other, relation))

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
            if source := self._join_table(model, holder, relation):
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
        elif name in self._schema.gone and is_migration(file.path):
            return
        elif use.is_certain and not use.family and is_assumable(name):
            entity, confidence = graph.assume(file, "table", name), EXACT
        else:
            return
        graph.use(file, use.at, entity, confidence=confidence)
        columns = self._columns.ids.get(found[0], {}) if found else {}
        for column, line in use.columns:
            if column in columns:
                graph.use(file, At(use.at.source, line, line), columns[column], confidence=INFERRED)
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
