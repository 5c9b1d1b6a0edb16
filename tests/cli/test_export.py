import json
import os
import shutil
import stat
from pathlib import Path

import networkx
import pytest

from theus import Project

MORE = {
    "shop/pay.py": "from shop.cart import total\n\ndef pay(card):\n    card.swipe(total(1))\n",
    "shop/card.py": "class Card:\n    def swipe(self, n): ...\n",
    "report/sums.py": "from shop.tax import vat_rate\n\ndef report():\n    vat_rate()\n",
}
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX files")


@pytest.fixture(autouse=True)
def larger(shop):
    shop.write(MORE)


def labels(theus, *arguments):
    code, output, errors = theus("export", *arguments)
    assert code == 0, errors
    return {node["label"] for node in json.loads(output)["nodes"]}


def test_with_everything_it_is_graph_json_and_else_has_no_trace_of_private_notes(theus, shop):
    project = Project(shop.root)
    project.remember("Rounded on purpose", about="total", scope="team")
    before = {name: theus("export", "--format", name) for name in ("json", "dot", "graphml")}
    near = theus("export", "--query", "haggled total", "--format", "mermaid")
    assert all("Rounded on" in output for _, output, _ in (*before.values(), near))
    note = project.remember("Haggled in secret", about="total").note
    project.remember("I haggle everywhere", scope="global")

    assert {name: theus("export", "--format", name) for name in before} == before
    assert theus("export", "--query", "haggled total", "--format", "mermaid") == near
    assert theus("export", f"memory:{note.id}")[0] == 1
    assert "Haggled in secret" in labels(theus, "total", "--private") - labels(theus, "total")
    whole = Path(project.index().store, "graph.json").read_text("utf-8")
    assert theus("export", "--private", "--guesses") == (0, whole, "")


def test_a_part_is_what_leads_to_a_name_and_what_it_leads_to(theus):
    assert labels(theus, "total", "--depth", "0") == {"total"}
    # `report` only shares a callee with it.
    assert labels(theus, "total", "--depth", "5") == {"total", "cart.py", "pay", "vat_rate"}
    assert labels(theus, "vat_rate", "--type", "function") == {"vat_rate", "total", "report"}
    assert "pay" in labels(theus, "vat_rate", "--depth", "2")
    assert labels(theus, "vat_rate", "--path", "report") == {"vat_rate", "report"}
    assert labels(theus, "--query", "café", "--limit", "1") == labels(theus, "vat_rate")
    assert labels(theus, "--type", "file", "--path", "shop/ca*") == {"cart.py", "card.py"}


def test_guesses_are_counted_until_asked_for(theus):
    for part in ([], ["pay"]):
        assert theus("export", *part)[2] == "Left out: 1 guessed edge. Add --guesses.\n"
    assert labels(theus, "pay", "--guesses") - labels(theus, "pay") == {"swipe"}


def test_the_bytes_depend_on_neither_the_folder_nor_the_hash_seed(theus, shop, tmp_path):
    copy = shutil.copytree(shop.root, tmp_path / "elsewhere")
    arguments = ("export", "--query", "total", "--depth", "2", "--format", "graphml")
    other = shop.run(*arguments, "--root", str(copy), env={"PYTHONHASHSEED": "7"})
    assert other.stdout == theus(*arguments)[1]
    assert networkx.parse_graphml(other.stdout).has_edge("file:shop/cart.py", "file:shop/tax.py")


def test_the_suffix_picks_the_format(theus, tmp_path):
    for suffix, name in {"GraphML": "graphml", "gv": "dot", "mmd": "mermaid"}.items():
        path = tmp_path / f"out.{suffix}"
        told = f"Wrote 4 nodes and 3 edges to {path}.\n"
        assert theus("export", "total", "-o", str(path)) == (0, "", told)
        assert path.read_bytes().decode() == theus("export", "total", "--format", name)[1]


@posix
def test_a_link_and_a_pipe_are_written_through_and_private_notes_stay_private(theus, tmp_path):
    real, link, pipe = (tmp_path / name for name in ("real.json", "link.json", "pipe.json"))
    link.symlink_to(real)
    theus("export", "--private", "-o", str(link))
    theus("export", "total", "-o", str(link))
    assert link.is_symlink() and stat.S_IMODE(real.stat().st_mode) == 0o600
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        theus("export", "total", "-o", str(pipe))
        assert reader.read() == real.read_bytes()


def test_a_miss_exits_1_with_valid_json_and_keeps_the_old_file(theus, tmp_path):
    old = tmp_path / "old.json"
    old.write_text("mine")
    for miss in (["totl"], ["--query", "zzzqqq"], ["--path", "nowhere"]):
        code, output, errors = theus("export", *miss)
        assert (code, json.loads(output)["nodes"]) == (1, []) and "Nothing" in errors
        assert theus("export", *miss, "-o", str(old))[:2] == (1, "")
    assert old.read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "graph.png"], "Add --format"),
        (["-o", "missing/graph.dot"], "there is no folder missing"),
        (["-o", "shop", "--format", "dot"], "not the name of a file"),
        (["total", "--query", "tax"], "Give one"),
        (["--query", " "], "--query is empty"),
        (["--depth", "2"], "--depth needs a NAME"),
        (["total", "--limit", "2"], "--limit needs --query"),
    ],
)
def test_bad_input_is_explained(theus, arguments, cause):
    code, output, errors = theus("export", *arguments)
    assert (code, output) == (2, "") and cause in errors
