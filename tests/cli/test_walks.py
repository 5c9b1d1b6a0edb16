"""`show`, `callers`, `callees` and `path`, on one small repository in four languages."""

import json
from xml.etree import ElementTree

import pytest

from tests.support import Repo
from theus import Project
from theus.graph.naming import AmbiguousNameError
from theus.languages.registry import languages
from theus.languages.spec import CLASS_NAME
from theus.navigation.render import render_calls, render_chain, render_profile
from theus.render.formats import FORMATS
from theus.text.tokens import estimate_tokens

STORES = """\
import os

class Store:
    def __init__(self):
        connect()
    def save(self): ...
    def flush(self):
        self.save()

class Disk(Store):
    def save(self):
        super().save()

class Fast(Disk):
    def save(self): ...

class Cloud(Store):
    def sync(self):
        self.save()

def connect():
    return os.environ["STORE_URL"]
"""
APP = """\
from stores import Cloud, Store

def keep(store: Store):
    store.save()

def build():
    return Cloud()

def outer():
    def inner():
        build()
    return inner

def main():
    outer()
    sorted([], key=keep)

def ping():
    pong("</code>```")

def pong(text):
    ping()

def blind(thing):
    thing.sync()
    thing.flush()

def sighted(store: Store):
    store.flush()
"""
FILES = {
    "stores.py": STORES,
    "app.py": APP,
    "tests/test_app.py": "from app import main\n\ndef test_main():\n    main()\n",
    "long.py": "def tiny(): ...\ndef long():\n"
    + "".join(f"    if {n}:\n        tiny()\n" for n in range(150))
    + "".join(f"def user{n}():\n    long()\n" for n in range(80)),
    "Box.java": "class Box {\n  Box() {}\n  Box(int size) {}\n  void put() {}\n"
    "  void put(int n) {}\n  static void one() { new Box().put(); }\n"
    "  static void two() { new Box(1).put(2); }\n}\n",
    "view.ts": "class View {\n  constructor() {}\n  draw() {}\n}\n"
    "class Chart extends View {\n  draw() { super.draw(); }\n}\n"
    "function paint(v: View) { v.draw(); new Chart(); }\n",
    "go.mod": "module shop\n",
    "shape.go": "package shop\ntype Shape interface{ Area() int }\ntype Square struct{}\n"
    "func Sum(s Shape) int { return s.Area() }\n",
    "square.go": "package shop\nfunc (q Square) Area() int { return 1 }\n",
}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("walks")).write(FILES), tmp_path_factory.mktemp("store")


@pytest.fixture
def shop(indexed, monkeypatch):
    monkeypatch.setenv("THEUS_CONFIG_DIR", str(indexed[1]))
    return indexed[0]


@pytest.fixture
def project(shop):
    return Project(shop.root)


def key(node):
    return node.id.rpartition(":")[2]


def keys(reached):
    return [key(each.node) for each in reached]


@pytest.mark.parametrize(
    ("name", "callers"),
    [
        ("Store.save", {"keep", "Store.flush", "Disk.save", "Cloud.sync"}),
        # Neither a call on `super` nor a sibling's call on itself can reach it.
        ("Fast.save", {"keep", "Store.flush"}),
        ("Chart.draw", {"paint"}),
        ("Square.Area", {"Sum"}),
        ("Store.__init__", {"build"}),
        ("View.constructor", {"paint"}),
        ("Box", {"Box.one", "Box.two"}),
        ("Box.put", {"Box.one", "Box.two"}),
        ("Box.java::Box.put", {"Box.one", "Box.two"}),
        ("Box.java::Box.put~2", {"Box.two"}),
        ("keep", {"main"}),
    ],
)
def test_callers(project, name, callers):
    assert set(keys(project.callers(name).results)) == callers


def test_a_call_through_a_base_is_marked_and_quoted(project):
    text = render_calls(project.callers("Disk.save"), FORMATS["text"], 2000)
    assert "function keep  (through Store.save)\n      4  store.save()\n" in text
    assert "Overridden by (1)\n  stores.py:15  method Fast.save\n" in text


def test_callees_go_on_into_overrides_constructors_and_nested_functions(project):
    assert keys(project.callees("keep").results) == ["Store.save", "Disk.save", "Fast.save"]
    assert keys(project.callees("Disk.save").results) == ["Store.save"]
    found = {key(each.node): each.depth for each in project.callees("outer", depth=3).results}
    assert found == {"build": 1, "outer.inner": 1, "Cloud": 2, "Store.__init__": 2, "connect": 3}


def test_callers_go_on_out_of_a_nested_function_and_cycles_end(project):
    assert "test_main" in keys(project.callers("connect", depth=9).results)
    assert keys(project.callers("ping", depth=10**9).results) == ["pong"]


def test_guesses_are_counted_until_asked_for(project):
    calls = project.callers("sync")
    assert not calls.results
    assert "1 guessed call (--guesses) and 1 unresolved call" in render_calls(
        calls, FORMATS["text"], 200
    )
    assert keys(project.callers("sync", guesses=True).results) == ["blind"]
    assert project.path("blind", "sync").needs_guesses
    text = render_calls(project.callers("flush"), FORMATS["text"], 500)
    assert "1 guessed call left out: add --guesses. 1 call of that name could not be" in text


def test_path_prefers_calls_then_other_edges_then_tells_of_the_reverse(project):
    chain = ["main", "outer", "build", "Store.__init__", "connect"]
    assert keys(project.path("main", "connect").results) == chain
    assert not project.path("main", "connect", depth=3).results
    assert "By other edges" in render_chain(project.path("main", "STORE_URL"), FORMATS["text"], 500)
    backward = project.path("connect", "main")
    assert (backward.results, keys(backward.reverse)) == ([], chain)
    # To name a class is not to run its methods.
    assert not project.path("keep", "Store.flush").results


def test_show_has_the_sections_of_each_kind_of_node(project):
    disk = project.show("Disk").sections
    found = [keys(disk[name]) for name in ("members", "bases", "subclasses")]
    assert found == [["Disk.save"], ["Store"], ["Fast"]]
    assert keys(project.show("stores.py").sections["importers"]) == ["app.py"]
    assert keys(project.show("STORE_URL").sections["users"]) == ["connect"]
    assert keys(project.show("outer").sections["tests"]) == ["test_main"]
    with pytest.raises(AmbiguousNameError):
        project.show("save")


@pytest.mark.parametrize("format_name", ["text", "markdown", "xml"])
@pytest.mark.parametrize("budget", [300, 700, 2000])
def test_a_tight_budget_folds_the_source_and_starves_no_section(project, format_name, budget):
    text = render_profile(project.show("long.py::long"), FORMATS[format_name], budget)
    assert estimate_tokens(text) <= budget
    assert all(word in text for word in ("def long()", "folded", "user0", "tiny", "Cut to fit"))


def test_source_stays_text_in_xml(project):
    card = ElementTree.fromstring(render_profile(project.show("ping"), FORMATS["xml"], 2000))
    assert card.findtext("callees/result/site") == 'pong("</code>```")'


def test_exit_codes_and_json(shop):
    for arguments, code, labels in [
        (("callers", "build"), 0, ["inner"]),
        (("callees", "build"), 0, ["Cloud", "__init__"]),
        (("show", "build"), 0, ["build"]),
        (("callers", "blind"), 1, []),
        (("show", "nothing_here"), 1, []),
        (("path", "connect", "main"), 1, []),
        (("callers", "save"), 2, []),
    ]:
        done = shop.run(*arguments, "--format", "json")
        results = json.loads(done.stdout)["results"]
        assert (done.returncode, [node["label"] for node in results]) == (code, labels)


def test_private_notes_can_be_left_out_and_changed_source_is_not_quoted(repo):
    repo.write({"a.py": "def f(): ...\n"})
    repo.run("remember", "Rounds down", "--about", "f")
    assert "Rounds down" in repo.run("show", "f").stdout
    assert "Rounds down" not in repo.run("show", "f", "--no-private").stdout
    repo.write({"a.py": "def other(): ...\n"})
    done = repo.run("show", "f", "--no-refresh")
    assert "other" not in done.stdout
    assert "No source is shown for a.py" in done.stderr


def test_a_language_names_the_constructor_that_its_syntax_does():
    for language in languages():
        if language.syntax and language.constructor not in ("", CLASS_NAME):
            # A query may file its constructors under "<new>", whatever their label.
            assert language.syntax().members.constructor in (language.constructor, "<new>")


def test_a_new_object_runs_no_override_of_a_sibling_class(repo):
    users = (
        "from stores import Cloud, Disk, Store\n\n"
        "def sibling():\n    cloud = Cloud()\n    cloud.save()\n\n"
        "def opened() -> Store: ...\n\n"
        "def by_factory():\n    opened().save()\n\n"
        "def either(flag):\n    store = Cloud()\n    if flag:\n        store = Disk()\n"
        "    store.save()\n"
    )
    project = Project(repo.write({"stores.py": STORES, "users.py": users}).root)
    callers = set(keys(project.callers("Disk.save").results))
    assert callers == {"by_factory", "either", "Store.flush"}
    assert "sibling" in keys(project.callers("Store.save").results)


def test_unresolved_calls_are_told_with_their_files(project):
    assert "of that name. Look in app.py." in render_calls(
        project.callers("sync"), FORMATS["text"], 200
    )
    assert "resolved. Look in app.py." in render_profile(
        project.show("flush"), FORMATS["text"], 500
    )
