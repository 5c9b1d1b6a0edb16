"""Each format, as a real reader of it sees a graph whose names are hostile to it."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import networkx
import pygraphviz
import pytest

from tests.support import CHECKOUT
from theus import Edge, Node, Subgraph
from theus.export.formats import FORMATS
from theus.model.graph import NODE_TYPES
from theus.text.terminal import printable, printable_line

NAMES = [
    *("end", "graph", "a --> b", "a -> b", '"]; n0 --> n1', "it's", "|pipe|", "{{x}}", "]]>"),
    *("back\\slash", "last\\", '\\"', "\\N \\l", "&lt; & &#65;", "<img src=x onerror=alert(1)>"),
    *("#35; #quot;", "%%{init: {}}%%", "`code`", "__init__", "*a*", "1. one", "$$x$$"),
    *("direction TB", "style a:#f00;", "fa:fa-car", "www.example.test", "ﬂ°°60¶ß", "<br>"),
    *("café 価格 🙂", "\x01", "\\x01", "\x1b[2J\x7f", "a\u202eb", "\uffff", "a\nb\r\tc"),
]
NODES = [
    Node(
        f"entity:env:{name.replace('%', '%25')}", "entity", "env", name, None, 3, 4, None, "", name
    )
    for name in NAMES
]
EDGES = [
    Edge(node.id, NODES[0].id, "references", "use", (1, 2), confidence)
    for node, confidence in zip(NODES[1:], ["guess", *["exact"] * len(NODES)], strict=False)
] + [Edge(NODES[1].id, NODES[0].id, "defines")]
GRAPH = Subgraph(NODES, EDGES)


def written(name, graph=GRAPH):
    text = FORMATS[name].write(graph)
    assert printable(text) == text
    return text


def test_networkx_reads_json_exactly():
    graph = networkx.node_link_graph(json.loads(written("json")), edges="edges")
    assert dict(graph.nodes(data="label")) == {node.id: node.label for node in NODES}
    assert graph.number_of_edges() == len(EDGES)


def test_networkx_reads_graphml_with_its_types():
    graph = networkx.parse_graphml(written("graphml"))
    assert [unquote(each) for each in graph] == [unquote(node.id) for node in NODES]
    assert [doc for _, doc in graph.nodes(data="doc")] == [printable(name) for name in NAMES]
    assert graph.nodes[NODES[0].id]["start_line"] == 3
    assert graph.number_of_edges() == len(EDGES)
    assert list(graph[NODES[1].id][NODES[0].id].values()) == [
        {"type": "references", "kind": "use", "lines": "1 2", "confidence": "guess"},
        {"type": "defines"},
    ]


def test_graphviz_draws_each_name_as_it_is():
    graph = pygraphviz.AGraph(string=written("dot"))
    assert [unquote(each) for each in graph] == [unquote(node.id) for node in NODES]
    assert [edge.attr["style"] for edge in graph.edges()].count("dashed") == 1
    assert graph.number_of_edges() == len(EDGES)
    picture = ElementTree.fromstring(graph.draw(format="svg", prog="dot"))
    drawn = [node.findtext("{*}text") for node in picture.iterfind(".//{*}g[@class='node']")]
    assert sorted(drawn) == sorted(map(printable_line, NAMES))


def read_by_mermaid(*texts):
    folders = [CHECKOUT / ".venv/node_modules", *os.getenv("NODE_PATH", "").split(os.pathsep)]
    builds = (Path(folder, "@mermaid-js/tiny/dist/mermaid.tiny.js") for folder in folders)
    build = next(filter(Path.exists, builds), None)
    if not build or not shutil.which("node"):
        pytest.skip("needs Node.js, and Mermaid as .ci/run installs it")
    command = ["node", Path(__file__).with_name("read_mermaid.cjs"), build]
    return json.loads(subprocess.check_output(command, input=json.dumps(texts), encoding="utf-8"))


def test_mermaid_reads_each_name_as_text_and_has_the_limits_that_are_told():
    full, over = (Subgraph(NODES[:2], EDGES[:1] * count) for count in (500, 501))
    chart, at_limit, refused = read_by_mermaid(
        *(written("mermaid", g) for g in (GRAPH, full, over))
    )
    # The parser holds a character's code between these marks until it draws.
    labels = [re.sub(r"ﬂ°°(\d+)¶ß", lambda m: chr(int(m[1])), t) for t in chart["nodes"].values()]
    assert not re.search(r"\$\$|fa:fa-|\\n|ﬂ°", " ".join(labels))
    labels = [label.replace("\u2060", "") for label in labels]
    assert labels == [f"{printable_line(name)}<br/>env" for name in NAMES]
    assert (len(chart["edges"]), chart["direction"]) == (len(EDGES), "LR")
    assert chart["edges"][:2] == [["n1", "n0", "use", "dotted"], ["n2", "n0", "use", "normal"]]

    warnings = FORMATS["mermaid"].warnings
    assert len(at_limit["edges"]) == 500 and not warnings(full, "x" * chart["maxTextSize"])
    assert "Edge limit" in refused["error"] and "will not draw" in warnings(over, "")[0]
    assert warnings(full, "x" * (chart["maxTextSize"] + 1))


def test_every_type_of_node_has_a_shape_that_is_read():
    nodes = [Node(f"{t}:x", t, "k", "end", "a b.py", 7, 8, None, "", "") for t in NODE_TYPES]
    graph = Subgraph(nodes, [])
    assert len(pygraphviz.AGraph(string=written("dot", graph))) == len(NODE_TYPES)
    (chart,) = read_by_mermaid(written("mermaid", graph))
    assert list(chart["nodes"].values())[::3] == ["a b.py", "end<br/>k"]


def test_mermaid_labels_hold_no_markup():
    labels = re.findall(r'\{\{"(.*)<br/>env"\}\}', written("mermaid"))
    assert len(labels) == len(NAMES)
    assert not re.search(r"[<>&*`$%\"\\]|__|^\d|www\.", "\n".join(labels), re.MULTILINE)
