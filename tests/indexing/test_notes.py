"""Notes as nodes: found, hidden when private, and gone when forgotten."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.indexing.noted import refreshed, remember, search
from tests.indexing.shop import SHOP, json_files
from theus import Project
from theus.memory.note_store import NoteStore
from theus.store import scans
from theus.store.pieces import unpack
from theus.store.postings.segment import read_segments
from theus.store.public import PublicReader
from theus.store.schema import PACKED_COLUMNS
from theus.text.terms import term


def test_notes_are_nodes_with_vectors_and_edges(repo, private_home):
    repo.write(SHOP | {"AGENTS.md": "- Run the linter.\n", "memory/project/facts.md": "Other.\n"})
    repo.write({"web/rate.ts": "export function rate() {}\n"})
    note = "memory:" + remember(repo, "`Cart.total()` rounds `rate` half up.", "price")
    files = json_files(Project(repo.root).index())
    assert not any(str(private_home).encode() in data for data in files)
    graph, embeddings = map(json.loads, files)
    nodes = {node["id"]: node for node in graph["nodes"]}
    assert list(nodes) == list(embeddings["vectors"])
    assert (nodes[note]["state"], nodes[note]["scope"]) == ("fresh", "project")
    assert [edge["target"] for edge in graph["edges"] if edge["source"] == note] == [
        "symbol:shop/cart.py::Cart.total",
        "symbol:web/price.ts::price",
    ]
    held = [edge for edge in graph["edges"] if edge["target"].startswith("memory:")]
    assert sorted((nodes[e["source"]]["kind"], nodes[e["target"]]["kind"]) for e in held) == [
        ("doc", "instruction"),
        ("notes", "note"),
    ]
    assert search(repo, "rounds half up").results[0].node.id == note


def test_bulk_scans_and_the_public_reader_give_no_private_note_away(repo):
    note = "memory:" + remember(repo.write(SHOP), "Rates are secret.", "rate")
    with refreshed(repo) as held:
        ends = {end for link in scans.links(held.reader) for end in (link.source, link.target)}
        assert ends and not [end for end in ends if "memory" in end]
        assert held.reader.blocks_in(note) and not PublicReader(held.reader).blocks_in(note)


def test_an_edit_by_hand_is_seen_and_an_unreadable_file_is_listed(repo):
    repo.write(SHOP | {".theus/memory/a.md": "- Feed the walrus.\n"})
    assert search(repo, "walrus").results[0].node.text == "Feed the walrus."
    repo.write({".theus/memory/a.md": "- Feed the badger.\n", ".theus/memory/b.md/c": ""})
    assert Project(repo.root).status().changed == [".theus/memory/a.md"]
    assert not search(repo, "walrus").results
    assert any("b.md" in each.reason for each in Project(repo.root).index().skipped)


def test_without_private_the_answer_is_that_of_an_index_without_them(repo):
    remember(repo.write(SHOP), "Shared advice on levies.", "rate", scope="team")
    questions = ["rate", "zanzibar", "zanzibra", "facts", "levies total"]
    before = [search(repo, text, depth=2) for text in questions]
    remember(repo, "Zanzibar levies no `Cart.total`.", "rate")
    assert len(search(repo, "rate").results[0].notes) == 2
    assert [search(repo, text, depth=2, private=False) for text in questions] == before


def test_a_forgotten_note_leaves_no_trace(repo):
    many = {f"many/m{at}.py": f"def step{at}(size):\n    return size * {at}\n" for at in range(60)}
    note = remember(repo.write(SHOP | many), "Zanzibar is the password.", "rate")
    store = Path(Project(repo.root).index(full=True).store)
    search(repo.write({"shop/tax.py": "def rate():\n    return 5\n"}), "rate")
    (cache,) = store.glob("*.db")
    # An open connection keeps the write-ahead log from being deleted.
    with closing(sqlite3.connect(cache)) as connection:
        connection.execute("SELECT * FROM revision").fetchall()
        NoteStore(repo.root).forget([note])
        assert not search(repo, "zanzibar").results
        for file in store.iterdir():
            assert b"anzibar" not in file.read_bytes() and note.encode() not in file.read_bytes()
        for table, column in PACKED_COLUMNS:
            for (data,) in connection.execute(f"SELECT {column} FROM {table}"):
                assert b"anzibar" not in unpack(data)
        assert not any(len(each.matches(term("zanzibar"))) for each in read_segments(connection))
        assert connection.execute("PRAGMA freelist_count").fetchone() == (0,)
