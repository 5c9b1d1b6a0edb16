import random

import pytest

from theus.frameworks.sql.prose import certainty
from theus.frameworks.sql.statements import Statement
from theus.frameworks.sql.tokens import statements

SCHEMA = "-- Carts\nCREATE TABLE carts (\n  id int\n);\nCOPY carts (id) FROM stdin;\nit's\n\\.\n"
SCHEMA += "CREATE VIEW open AS SELECT * FROM carts"


def tables(graph):
    return {
        node["id"]: (node["path"], node["start_line"], node["end_line"])
        for node in graph["nodes"]
        if node["id"].startswith("entity:table:")
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_shows_its_create_however_the_file_was_saved(repo, encoding):
    repo.write({"a/migrations/1.sql": "ALTER TABLE old RENAME TO carts; DROP TABLE gone;"})
    (repo.root / "schema.sql").write_bytes(SCHEMA.replace("\n", "\r\n").encode(encoding))
    assert tables(repo.graph()) == {
        "entity:table:carts": ("schema.sql", 2, 4),
        "entity:table:open": ("schema.sql", 8, 8),
    }


def test_broken_sql_gives_only_names_that_it_holds():
    chance = random.Random(8)
    vocabulary = "CREATE ALTER RENAME TABLE VIEW SELECT FROM JOIN UPDATE SET INSERT INTO WITH AS"
    pieces = [*vocabulary.split(), *"(),;'\"`[ab", "/*", "TO", "DROP", "${", "%s"]
    for _ in range(3000):
        text = " ".join(chance.choices(pieces, k=chance.randrange(12)))
        for statement in map(Statement, statements(text)):
            certainty(statement, is_expected=False)
            assert all(use.name.text and use.name.text in text for use in statement.uses)
