import json
from pathlib import Path

from theus import Project


def mentioned(graph):
    return {edge["target"] for edge in graph["edges"] if edge.get("kind") == "mention"}


def test_a_page_follows_the_code_that_comes_and_goes(repo):
    page = "# Use\n\nCall `load_all` from lib/b.py, with `API_KEY` set.\n"
    repo.write({"README.md": page, "a.py": "def other(): ...\n"})
    assert mentioned(repo.graph()) == set()
    steps = [
        ({"a.py": "def load_all(): ...\n"}, {"symbol:a.py::load_all"}),
        ({"lib/b.py": "def load_all(): ...\n"}, {"file:lib/b.py"}),
        ({"a.py": "\n"}, {"file:lib/b.py", "symbol:lib/b.py::load_all"}),
        ({"lib/b.py": "\n", ".env": "API_KEY=1\n"}, {"file:lib/b.py", "entity:env:API_KEY"}),
        ({"README.md": "Nothing.\n"}, set()),
    ]
    for files, expected in steps:
        assert mentioned(updated := repo.write(files).graph()) == expected
        store = Project(repo.root).index(full=True).store
        assert json.loads(Path(store, "graph.json").read_bytes()) == updated
