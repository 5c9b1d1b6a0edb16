"""The index of lookups against a plain dictionary."""

import random
import sqlite3
from array import array
from contextlib import closing

from theus.store import dependencies
from theus.store.schema import SCHEMA


def test_it_names_the_files_that_last_asked_and_does_not_grow(monkeypatch):
    monkeypatch.setattr(dependencies, "MOST_LOOSE", 150)
    chance, lookups = random.Random(1), {}
    keys = [0, (1 << 64) - 1, *(chance.getrandbits(64) for _ in range(200))]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(SCHEMA)
        table = dependencies.DependencyTable(connection)
        for _ in range(100):
            for block in chance.sample(range(20), 3):
                lookups[block] = chance.sample(keys, chance.randrange(40))
                table.record(block, str(block), array("Q", lookups[block]).tobytes())
            table.remove(block)
            del lookups[block]
            table.finish()
            changed = set(chance.sample(keys, 5))
            expected = {str(block) for block in lookups if changed.intersection(lookups[block])}
            assert set(table.dependents(changed)) == expected
        (size,) = connection.execute("SELECT total(length(entries)) / 8 FROM lookups").fetchone()
    assert size < 4 * sum(map(len, lookups.values()))
