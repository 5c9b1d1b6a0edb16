import json
from pathlib import Path

import pytest

from theus import Project

CELLS = [
    ("markdown", "# Bird survey\nimport retired"),
    ("code", "%load_ext autoreload\n!echo ready\nfrom birds import tally\nfiles = !ls"),
    ("code", "%%bash\nimport retired\nfor f in *; do echo $f; done"),
    ("code", "def daily_total(rows):\n    %time total = tally(rows)\n    tally?\n    return total"),
]
OTHERS = {"birds.py": "def tally(rows): ...\n", "retired.py": ""}


def notebook(language="python", *, as_lists=True, indent=1):
    output = {"output_type": "stream", "text": ["xylophone\n"], "source": ["import retired"]}
    cells = [
        {
            "cell_type": kind,
            "metadata": {"source": "import retired"},
            "outputs": [output],
            "source": text.splitlines(keepends=True) if as_lists else text,
        }
        for kind, text in CELLS
    ]
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=indent)


@pytest.mark.parametrize("saved", [{}, {"as_lists": False}, {"indent": None}])
def test_code_cells_are_read_and_prose_magics_and_outputs_are_not(repo, saved):
    graph = repo.write({"survey.ipynb": notebook(**saved), **OTHERS}).graph()
    edges = {(edge["source"], edge["target"]) for edge in graph["edges"]}
    assert ("symbol:survey.ipynb::daily_total", "symbol:birds.py::tally") in edges
    assert ("file:survey.ipynb", "file:birds.py") in edges
    assert ("file:survey.ipynb", "file:retired.py") not in edges
    project = Project(repo.root)
    assert project.status().skipped == []
    assert project.query("xylophone").results == []
    assert project.query("bird survey", types=["section"]).results[0].node.label == "cell 1"


def test_lines_are_those_of_the_file(repo):
    graph = repo.write({"survey.ipynb": notebook(), **OTHERS}).graph()
    lines = Path(repo.root, "survey.ipynb").read_text().split("\n")
    function = next(node for node in graph["nodes"] if node["label"] == "daily_total")
    assert "def daily_total" in lines[function["start_line"] - 1]
    assert "return total" in lines[function["end_line"] - 1]


def test_another_kernel_is_searchable_and_a_broken_notebook_is_listed(repo):
    repo.write({"r.ipynb": notebook("R"), "cut.ipynb": notebook()[:200], **OTHERS})
    assert {n["kind"] for n in repo.graph()["nodes"] if n["id"].startswith("symbol:r.")} == {
        "section"
    }
    skipped = Project(repo.root).status().skipped
    assert [(s.path, s.reason) for s in skipped] == [
        ("cut.ipynb", "not a notebook: it is cut short")
    ]
