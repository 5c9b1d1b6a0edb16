import inspect
import json
import re
import shutil
import subprocess
import sys

import networkx
import pytest

import theus
from tests.support import CHECKOUT
from theus import Project, TheusError

SHOP = {
    "shop/tax.py": 'def vat_rate():\n    """The tax on an order."""\n    return 0.2\n',
    "shop/cart.py": (
        "from shop.tax import vat_rate\n\n\nclass Cart:\n"
        "    def total(self):\n        return self.net * (1 + vat_rate())\n"
    ),
    "tests/test_cart.py": "from shop.cart import Cart\n\n\ndef test_total():\n    Cart().total()\n",
}
GUIDE = (CHECKOUT / "docs/python.md").read_text("utf-8")
PUBLIC = {name: member for name, member in inspect.getmembers(Project) if name[0] != "_"}


@pytest.fixture
def project(repo):
    return Project(repo.write(SHOP).root)


def test_the_guide_prints_what_it_says(project, monkeypatch, capsys):
    monkeypatch.chdir(project.root)
    code = "\n".join(re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL))
    exec(code, {})
    promised = re.findall(r"^# (.*)", code, re.MULTILINE)
    assert promised and capsys.readouterr().out.splitlines() == promised


def test_every_public_method_is_explained_and_what_it_returns_is_importable():
    assert [name for name, member in PUBLIC.items() if not member.__doc__] == []
    assert [name for name in PUBLIC if f"`{name}`" not in GUIDE] == []
    hints = " ".join(str(getattr(m, "__annotations__", {}).get("return")) for m in PUBLIC.values())
    returned = set(re.findall(r"\b[A-Z]\w+", hints)) - {"None", "Iterator", "MultiDiGraph"}
    assert "Answer" in returned and returned <= set(dir(theus))
    classes = [name for name in theus.__all__ if name != "__version__"]
    assert [getattr(theus, name).__name__ for name in classes] == classes
    assert not hasattr(theus, "Projet")


def test_importing_loads_nothing_heavy():
    script = "import sys, theus; print(*sys.modules); theus.Project; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=CHECKOUT, text=True)
    at_import, with_project = (set(line.split()) for line in output.splitlines())
    assert {m for m in at_import if m.startswith("theus.")} == {"theus.errors", "theus.version"}
    assert not at_import & {"msgspec", "sqlite3"}
    assert not with_project & {"click", "mcp", "networkx", "numpy", "rich", "tree_sitter"}


def test_the_networkx_graph_is_the_json_export(project):
    graph = project.graph()
    assert graph.graph.pop("notices") == []
    loaded = networkx.node_link_graph(json.loads(project.export().text), edges="edges")
    assert type(graph) is networkx.MultiDiGraph and networkx.utils.graphs_equal(graph, loaded)


def test_a_lone_string_is_one_value_and_not_its_letters(project):
    for ask in (
        lambda one: project.query("tax", paths=one("shop"), types=one("function")).results,
        lambda one: project.query("tax", languages=one("python")).results,
        lambda one: project.material("tax", paths=one("shop")).pieces,
        lambda one: project.map(paths=one("shop")),
        lambda one: project.export(paths=one("shop"), types=one("file")).nodes,
        lambda one: project.tests_for(one("vat_rate")),
        lambda one: project.remember("Set by law", about=one("vat_rate")).note.anchors,
    ):
        assert ask(str) == ask(lambda value: [value]) and ask(str)


def test_bad_arguments_are_refused(project):
    for cause, ask in {
        "no scope 'teem'": lambda: project.notes(scope="teem"),
        "no format 'png'": lambda: project.export(format="png"),
        '"klass" is not a type': lambda: project.graph(types=["klass"]),
        "depth is -1": lambda: project.graph("Cart", depth=-1),
        "depth is -2": lambda: project.impact(["Cart"], depth=-2),
    }.items():
        with pytest.raises(TheusError, match=cause):
            ask()


def test_the_index_of_a_vanished_project_is_freed(project):
    project.index()
    assert Project.free_projects() == []
    shutil.rmtree(project.root)
    assert Project.free_projects(dry_run=True) == Project.projects() != []
    assert [each.root for each in Project.free_projects()] == [project.root]
    assert Project.projects() == []
