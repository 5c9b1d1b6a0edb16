import random
import sqlite3

import numpy as np
import pytest

from theus.model.graph import Node
from theus.store.postings import segment, writer
from theus.store.postings.index import SearchIndex
from theus.text.documents import BODY, NAME, OWNER, describe, node_key, own_spans
from theus.text.terms import term
from theus.text.vectors import DIM, embed

WORDS = ["cart", "total", "price", "tax", "order", "ship", "user", "mail", "stock", "shelf"]


def file_node(path):
    return Node(f"file:{path}", "file", "source", path, path, 1, None, "python", "", "")


def symbol(path, key, start, end):
    label = key.rpartition(".")[2]
    return Node(
        f"symbol:{path}::{key}", "symbol", "function", label, path, start, end, "python", "", ""
    )


def random_block(rng, number):
    path = f"{number}.py"
    names = rng.sample(WORDS, rng.randrange(6))
    nodes = [
        file_node(path),
        *(symbol(path, name, at + 2, at + 2) for at, name in enumerate(names)),
    ]
    return describe(nodes, "\n".join(" ".join(rng.choices(WORDS, k=4)) for _ in nodes))


def database(blocks):
    connection = sqlite3.connect(":memory:")
    writer.create_tables(connection)
    postings = writer.PostingsWriter(connection)
    for number, documents in blocks.items():
        postings.add(number, documents)
    postings.finish()
    return connection


def contents(connection):
    index = SearchIndex(connection)
    products = index.dot(embed(["total_price"])[0])
    documents = {
        index.address(at): (
            index.label(at),
            index.keys[at],
            index.lengths[at],
            products[at],
            index.places[index.block_of[at]],
        )
        for at in range(index.size)
    }
    postings = {
        (word, index.address(document), count, fields)
        for word in WORDS
        for document, count, fields in zip(*index.matches(term(word)), strict=True)
    }
    return index.size, documents, postings


@pytest.mark.parametrize("seed", range(3))
def test_any_history_of_updates_equals_a_fresh_index(seed, monkeypatch):
    monkeypatch.setattr(writer, "FULL_SEGMENT", 400)
    monkeypatch.setattr(segment, "_POSTINGS_PER_BUCKET", 16)
    monkeypatch.setattr(segment, "_FEW_DOCUMENTS", 20)
    rng = random.Random(seed)
    blocks = {}
    connection = database(blocks)
    for _ in range(30):
        postings = writer.PostingsWriter(connection)
        for number in rng.choices(range(40), k=rng.choice([1, 1, 3, 30])):
            postings.remove(number)
            blocks.pop(number, None)
            if rng.random() < 0.7:
                blocks[number] = random_block(rng, number)
                postings.add(number, blocks[number])
        postings.finish()
        assert contents(connection) == contents(database(blocks))
        assert contents(connection)[0] == sum(len(each.labels) for each in blocks.values())


def test_an_edit_leaves_the_big_segment_alone_and_edits_do_not_pile_up():
    rng = random.Random(0)
    connection = database({number: random_block(rng, number) for number in range(2000)})
    before = set(connection.execute("SELECT * FROM search_blobs"))
    for number in range(100):
        postings = writer.PostingsWriter(connection)
        postings.remove(number)
        postings.add(number, random_block(rng, number))
        postings.finish()
    assert before < set(connection.execute("SELECT * FROM search_blobs"))
    assert len(segment.read_segments(connection)) <= 8


def test_removing_everything_frees_everything():
    connection = database({1: random_block(random.Random(0), 1)})
    postings = writer.PostingsWriter(connection)
    postings.remove(1)
    postings.finish()
    assert contents(connection) == (0, {}, set())
    assert not connection.execute("SELECT * FROM search_blobs").fetchall()


def test_a_line_counts_for_the_innermost_node():
    nodes = [file_node("a.py"), symbol("a.py", "Cart", 2, 5), symbol("a.py", "Cart.total", 3, 4)]
    assert list(own_spans(nodes, 6)) == [(0, 0, 1), (1, 1, 2), (2, 2, 4), (1, 4, 5), (0, 5, 6)]
    documents = describe(nodes, "\nclass Cart:\n def total():\n  tax + tax\n\n")
    index = SearchIndex(database({7: documents}))
    assert [list(column) for column in index.matches(term("tax"))] == [[2], [2], [BODY]]
    assert list(index.matches(term("cart")).fields) == [BODY | NAME, OWNER]
    assert index.documents_of([node_key(nodes[2].id), node_key("file:b.py")]) == [2, -1]
    stored = np.frombuffer(documents.vectors, np.int8).reshape(-1, DIM).astype(int)
    assert list(index.dot(stored[2])) == list(stored @ stored[2])


def test_spans_cover_each_line_once_whatever_the_ranges():
    rng = random.Random(0)
    for _ in range(300):
        ranges = [(rng.randint(1, 14), rng.randint(1, 14)) for _ in range(rng.randrange(6))]
        nodes = [file_node("a.py"), *(symbol("a.py", "f", *each) for each in ranges)]
        covered = [line for _, start, end in own_spans(nodes, 12) for line in range(start, end)]
        assert [line for line in covered if line < 12] == list(range(12))


def test_a_garbled_blob_is_noticed():
    connection = database({1: random_block(random.Random(0), 1)})
    connection.execute("UPDATE search_blobs SET data = zeroblob(length(data))")
    with pytest.raises(sqlite3.DatabaseError, match="garbled"):
        SearchIndex(connection)
