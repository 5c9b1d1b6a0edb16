"""Declare each table's columns: those that its schema has now, and those of its models."""

from collections import defaultdict
from collections.abc import Iterator

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactFile
from theus.entities.facts import At
from theus.entities.tables.facts import Field
from theus.entities.tables.models import Mapped, Models
from theus.entities.tables.names import column_name
from theus.entities.tables.schema import Schema
from theus.model.graph import FIELD_MARK, Edge
from theus.model.ids import entity_id

_MAX_NESTING = 3


class Columns:
    def __init__(self, graph: EntityGraph, models: Models, schema: Schema) -> None:
        self._graph, self._models, self._schema = graph, models, schema
        # The id of each column, by its table and its name.
        self.ids: dict[str, dict[str, str]] = defaultdict(dict)

    def declare_model(self, model: Mapped) -> None:
        """Call before `declare_schema`, so that a column's node shows its field."""
        if model.file.is_test or not model.table:
            return
        fact, known = model.fact, self._schema.columns.get(model.table, {})
        # A way of naming may be set where no reader looks, and the schema shows its outcome.
        spellings = {_plain(name): name for name in known}
        fields = list(self._fields(model, "", 0))
        if model.has_own_table and model.parent and fact.parent_key:
            key = fact.parent_key.format(other=model.parent.fact.name)
            fields.insert(0, (model.file, Field(fact.at, key), key))
        elif model.has_own_table and model.implicit_key:
            fields.insert(0, (model.file, Field(fact.at, ""), model.implicit_key))
        for file, field, written in fields:
            name = column_name(written)
            name = name if name in known else spellings.get(_plain(name), name)
            if (model.table, name) not in self._schema.gone_columns:
                written_type = known[name].type if name in known else ""
                self.declare(
                    file, field.at, model.table, name, written_type or field.type, field.name
                )

    def declare_schema(self) -> None:
        for table, columns in self._schema.columns.items():
            for name, column in columns.items():
                self.declare(column.file, column.at, table, name, column.type)

    def declare(
        self, file: FactFile, at: At, table: str, name: str, written_type: str = "", field: str = ""
    ) -> None:
        graph, owner = self._graph, entity_id("table", table)
        if name in self.ids[table]:
            graph.declare_again(file, at, self.ids[table][name])
        elif name and owner in graph.declared:
            label = f"{table}.{name}"
            signature = " ".join(f"column {label} {written_type}".split())
            doc = f"{FIELD_MARK}{field}" if field and field != name else ""
            entity = self.ids[table][name] = graph.declare(
                file, at, "column", label, signature, doc
            )
            graph.edges[file.path].append(Edge(owner, entity, "contains"))

    def _fields(
        self, model: Mapped, prefix: str, depth: int
    ) -> Iterator[tuple[FactFile, Field, str]]:
        models, family = self._models, model.fact.family
        naming = models.naming_of(model)
        for holder in model.holders:
            for field in holder.fact.fields:
                other = models.class_of(holder.file, family, field.ref) if field.ref else None
                column = model.renamed.get(field.name, field.respelled.get(naming, field.column))
                inner = f"{column}_" if field.name in model.embedded else field.prefix
                if other and inner is not None and depth < _MAX_NESTING:
                    yield from self._fields(other, prefix + inner, depth + 1)
                elif other and other.entity and column:
                    yield from [(holder.file, field, prefix + field.key)] if field.key else ()
                elif column and inner is None:
                    yield holder.file, field, prefix + column


def _plain(name: str) -> str:
    return name.replace("_", "")
