"""The writer, the reader and the JSON files, against a plain list of nodes and edges."""

import base64
import json
import random
import sqlite3

import msgspec
import pytest

from theus.model.graph import Edge, Node
from theus.store import pieces
from theus.store.facts import FactTable
from theus.store.json_files import write_json_files
from theus.store.manifest import FORMAT, Manifest
from theus.store.reader import Reader, graph_size
from theus.store.schema import SCHEMA
from theus.store.writer import GraphWriter
from theus.text.documents import describe, describe_each

PATHS = ["a", "a.py", "a b", "a::m", 'q"uote', "new\nline", "é/x.py", "z"]
KEYS = ["run", "run it", "run!", "Run", "z", 'x","target":"file:a', "back\\", "日本"]


def node(node_id, label="x", path=None):
    type_ = node_id.partition(":")[0]
    kind = {"file": "source", "symbol": "function", "entity": "env"}[type_]
    line = 1 if path else None
    return Node(node_id, type_, kind, label, path, line, line, None, "", "")


def nodes_in(path):
    return [node(f"file:{path}", path, path)] + [
        node(f"symbol:{path}::{key}", key, path) for key in KEYS
    ]


def add(writer, nodes):
    documents = describe(nodes, "text")
    return writer.add_block(pieces.encode_block(nodes, documents.vectors), documents)


@pytest.fixture
def connection():
    opened = sqlite3.connect(":memory:")
    opened.executescript(SCHEMA)
    yield opened
    opened.close()


def exported(connection, folder):
    write_json_files(str(folder), Manifest(FORMAT, "", "cache-0.db", ""), connection)
    return [json.loads((folder / name).read_bytes()) for name in ("graph.json", "embeddings.json")]


@pytest.mark.parametrize("seed", range(3))
def test_reader_and_json_agree_with_what_was_written(connection, tmp_path, seed):
    chance = random.Random(seed)
    writer = GraphWriter(connection)
    blocks = {path: add(writer, nodes_in(path)) for path in PATHS}
    nodes = {each.id: each for path in PATHS for each in nodes_in(path)}
    ids = list(nodes)
    pool = [
        Edge(*chance.choices(ids, k=2), "references", "call", (1,), "exact") for _ in range(150)
    ]
    given = {}
    for _ in range(12):
        for path in chance.sample(PATHS, 3):
            given[path] = chance.sample(pool, chance.choice([0, 1, 5, 60]))
            writer.set_edges(blocks[path], pieces.encode_edges(given[path]), [])
        writer.finish()
        writer = GraphWriter(connection)

        edges = sorted({e for run in given.values() for e in run}, key=msgspec.structs.astuple)
        reader = Reader(connection)
        for node_id in ids:
            outgoing = [edge for edge in edges if edge.source == node_id]
            incoming = [edge for edge in edges if edge.target == node_id]
            assert reader.node(node_id) == nodes[node_id]
            assert reader.edges_from(node_id) == outgoing
            assert reader.edges_to(node_id) == incoming
            assert reader.edges_to(node_id, 1) == incoming[:1]
            assert reader.degree(node_id) == len(outgoing) + len(incoming)
        assert graph_size(connection)[1:] == (len(ids), len(edges))

    graph, embeddings = exported(connection, tmp_path)
    assert [each["id"] for each in graph["nodes"]] == list(embeddings["vectors"]) == sorted(ids)
    assert msgspec.convert(graph["edges"], list[Edge]) == edges
    for path, block in blocks.items():
        assert reader.nodes_of(block) == nodes_in(path)
        assert reader.block_of(f"symbol:{path}::run") == block
        rows = (base64.b64decode(embeddings["vectors"][each.id]) for each in nodes_in(path))
        assert b"".join(rows) == describe(nodes_in(path), "text").vectors
    assert reader.node("symbol:a::missing") is None


def test_an_edge_that_files_share_keeps_the_best_confidence_and_no_guessed_line(connection):
    writer = GraphWriter(connection)
    for path, line, confidence in ("a", 7, "guess"), ("z", 2, "inferred"), ("a.py", 1, "exact"):
        edge = Edge("symbol:a::run", "symbol:z::run", "references", "override", (line,), confidence)
        writer.set_edges(add(writer, nodes_in(path)), pieces.encode_edges([edge]), [])
    writer.finish()
    (edge,) = Reader(connection).edges_to("symbol:z::run")
    assert (edge.lines, edge.confidence) == ((1, 2), "exact")


def test_entities_are_described_together_as_they_are_alone():
    entities = [node(f"entity:env:{key}", key, path) for key, path in zip(KEYS, PATHS, strict=True)]
    entities += [node("entity:env:a\0b", "a\0b"), node("entity:env:--", "--", "tests/a.py")]
    assert list(describe_each(entities)) == [describe([each], "") for each in entities]


def test_more_entities_than_one_batch_holds(connection):
    entities = [node(f"entity:env:V{number}") for number in range(2000)]
    writer = GraphWriter(connection)
    writer.set_edges(add(writer, nodes_in("a")), [], entities)
    writer.finish()
    assert list(map(Reader(connection).node, (each.id for each in entities))) == entities


def test_an_entity_lives_while_some_block_names_it(connection):
    named, declared = node("entity:env:HOME"), node("entity:env:HOME", path="z")
    writer = GraphWriter(connection)
    first, second = add(writer, nodes_in("a")), add(writer, nodes_in("z"))
    writer.set_edges(first, [], [named])
    writer.set_edges(second, [], [declared])
    writer.finish()
    assert Reader(connection).node(named.id) == declared
    for block, expected in (second, named), (first, None):
        writer = GraphWriter(connection)
        writer.remove_block(block)
        writer.finish()
        assert Reader(connection).node(named.id) == expected


def test_an_empty_graph_is_valid_json(connection, tmp_path):
    graph, embeddings = exported(connection, tmp_path)
    assert (graph["nodes"], graph["edges"], embeddings["vectors"]) == ([], [], {})


def test_only_files_that_looked_up_a_key_are_affected(connection):
    facts = FactTable(connection)
    # Keys are hashes, and are told apart by their upper halves.
    high = 1 << 31
    for block in range(1, 1200):
        keys = b"".join((key << 32).to_bytes(8, "little") for key in (block, high + block))
        facts.record_resolution(block, f"f{block}", keys, {}, "")
    facts.finish()
    changed = 1, high + 512, 513, high + 1199, 5000
    assert facts.affected_by({key << 32 for key in changed}) == {*("f1", "f512", "f513", "f1199")}
    assert facts.affected_by({high << 32}) == set()
