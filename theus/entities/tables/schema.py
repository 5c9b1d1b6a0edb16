"""Replay schemas and migrations in their order, to learn which tables and columns there are now.

Invariant: a step that does not fit what is known is passed over, so a history with gaps, or one
that is kept once for each dialect, still ends in its last state.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from theus.entities.fact_index import FactFile, FactIndex, Found
from theus.entities.facts import At
from theus.entities.tables.facts import (
    ADD,
    ALTER,
    DROP,
    DROP_TABLE,
    RENAME_TABLE,
    Change,
    Dump,
    Revision,
    Table,
)
from theus.entities.tables.names import column_name, table_name
from theus.text.roles import is_migration

_VERSION = re.compile(
    r"(?:^|/)(?:[A-Za-z]{1,9}[_-]?)?(\d{1,30}(?:[._-]\d{1,30})*)[^/]*(?:/[^/\d]+)?$"
)


class Column(NamedTuple):
    file: FactFile
    at: At
    type: str


def version_of(path: str) -> tuple[int, ...]:
    """The number in a migration's name, or in that of its folder."""
    found = _VERSION.search(path)
    written = found[1] if found else ""
    # A date is one number, however it is cut.
    parts = [re.sub(r"\D", "", written)] if re.match(r"\d{4}[_-]\d\d", written) else [written]
    return tuple(int(number) for part in parts for number in re.findall(r"\d+", part))


class Schema:
    def __init__(self, facts: FactIndex) -> None:
        self.columns: dict[str, dict[str, Column]] = defaultdict(dict)
        # What a migration took away, and nothing brought back.
        self.gone: set[str] = set()
        self.gone_columns: set[tuple[str, str]] = set()
        steps: list[Found[Table] | Found[Change]] = [*facts.each(Table), *facts.each(Change)]
        self._revised = {file.path for file, _ in facts.each(Revision)}
        order = _order(facts, {step.file.path for step in steps})
        dumps = {file.path: dump.version for file, dump in facts.each(Dump) if not file.is_test}
        self._dumped = {facts.scope(path): version for path, version in dumps.items()}
        self._dumped_tables = {
            table_name(file.text(table.name))
            for file, table in facts.each(Table)
            if file.path in dumps
        }
        for file, fact in sorted(
            steps, key=lambda step: (order[step.file.path], step.fact.at.line)
        ):
            if isinstance(fact, Table):
                self.gone.discard(table_name(file.text(fact.name)))
            elif not file.is_test and (table := table_name(file.text(fact.table))):
                is_past = file.path not in dumps and self._is_dumped(facts, file)
                if not (is_past and table in self._dumped_tables):
                    self._apply(file, table, fact)
        for file, table_fact in facts.each(Table):
            name = table_name(file.text(table_fact.name))
            if (
                name not in self._dumped_tables
                and file.path not in dumps
                and self._is_dumped(facts, file)
            ):
                self.gone.add(name)

    def _is_dumped(self, facts: FactIndex, file: FactFile) -> bool:
        """Whether it is a migration whose outcome a dump already holds."""
        latest = self._dumped.get(facts.scope(file.path))
        return bool(latest and is_migration(file.path) and () < version_of(file.path) <= latest)

    def _apply(self, file: FactFile, table: str, change: Change) -> None:
        name, columns = column_name(change.column), self.columns[table]
        if change.action == ADD and name:
            columns.setdefault(name, Column(file, change.at, change.detail))
            self.gone_columns.discard((table, name))
        elif change.action == ALTER:
            if name in columns and change.detail:
                columns[name] = columns[name]._replace(type=change.detail)
        elif not (is_migration(file.path) or version_of(file.path) or file.path in self._revised):
            # A script that clears a database, or a dump that makes room for its own tables.
            return
        elif change.action in (DROP_TABLE, RENAME_TABLE):
            self.gone.add(table)
            del self.columns[table]
            if change.action == RENAME_TABLE and (new := table_name(change.detail)):
                self.columns[new] = columns or self.columns[new]
                self.gone.discard(new)
        elif name:
            self.gone_columns.add((table, name))
            former = columns.pop(name, None)
            if change.action != DROP and (new := column_name(change.detail)):
                columns[new] = Column(file, change.at, former.type if former else "")
                self.gone_columns.discard((table, new))


def _order(facts: FactIndex, paths: set[str]) -> dict[str, tuple[bool, int, tuple[int, ...], str]]:
    """Schemas first, then migrations: by the chain of revisions, else by their numbers."""
    revisions = {each.name: (file.path, each.parents) for file, each in facts.each(Revision)}
    depths: dict[str, int] = {}
    for name in revisions:
        pending = [name]
        while pending:
            parents = [each for each in revisions[pending[-1]][1] if each in revisions]
            # One that is being worked out counts as a root, which ends a cycle.
            depths.setdefault(pending[-1], 0)
            if waiting := next((each for each in parents if each not in depths), None):
                pending.append(waiting)
            else:
                depths[pending.pop()] = 1 + max(map(depths.__getitem__, parents), default=0)
    by_path = {revisions[name][0]: depth for name, depth in depths.items()}
    return {
        path: (is_migration(path) or path in by_path, by_path.get(path, 0), version_of(path), path)
        for path in paths
    }
