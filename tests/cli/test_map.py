"""`theus map`, on one small repository."""

import shutil
from xml.etree import ElementTree

import pytest

from theus import Project
from theus.errors import TheusError
from theus.render.formats import FORMATS
from theus.repomap.parts import summary
from theus.repomap.render import map_data, render_map
from theus.text.tokens import estimate_tokens

STEPS = "".join(
    f"    def step_{n}(self, order, customer):\n        return {n}\n" for n in range(60)
)
USER = "from app.core.ledger import Ledger\nfrom app.core.text import pad\n\ndef {}():\n    {}\n"
FILES = {
    "README.md": "# Shop\n\nA shop that sells [tea](https://example.test). It is small.\n",
    "PKG-INFO": "Name: shop\n",
    "app/core/__init__.py": '"""<b>Bookkeeping</b> & <money>. More words."""\n',
    "app/core/ledger.py": f'class Ledger:\n    """Holds ``` and </file>."""\n{STEPS}',
    "app/core/text.py": "def pad(s): return s\n\ndef only_tested():\n    return 1\n",
    "app/web/pay.py": USER.format("pay", "pad(Ledger())"),
    "app/web/refund.py": USER.format("refund", "pad(Ledger())"),
    "app/web/cli.py": USER.format("main", "pad(1)"),
    "app/web/loose.py": "def loose(thing):\n    thing.step_7(1, 2)\n",
    "app/mail/send.py": "def connect():\n    pass\n\ndef send_newsletter():\n    connect()\n",
    "vendor/big.py": f"class Big:\n{STEPS}",
    **{
        f"tests/test_{n}.py": "from app.core.text import only_tested\n\n"
        "def test_it():\n    only_tested()\n"
        for n in range(4)
    },
}


@pytest.fixture
def project(repo):
    return Project(repo.write(FILES).root)


def labels(drawn):
    return [each.node.label for each in drawn.results]


def test_importance_counts_sure_dependents_outside_tests(project):
    drawn = project.map()
    dependents = {each.node.id: each.dependents for each in drawn.results}
    assert labels(drawn)[0] == "Ledger"
    assert dependents["symbol:app/core/text.py::pad"] > dependents[drawn.results[0].node.id]
    assert dependents["symbol:app/core/text.py::only_tested"] == 0
    assert dependents["symbol:app/core/ledger.py::Ledger.step_7"] == 0
    is_supporting = [each.role != "main" for each in drawn.results]
    assert is_supporting == sorted(is_supporting)
    assert {each.role for each in drawn.results} == {"main", "tests", "vendored"}


def test_parts_and_entry_points(project):
    drawn = project.map()
    parts = {part.path: part for part in drawn.parts if part.role == "main"}
    assert drawn.purpose == "A shop that sells tea."
    assert set(parts) == {"app/core/", "app/web/", "app/mail/"}
    assert parts["app/core/"].purpose == "Bookkeeping & <money>."
    assert (parts["app/web/"].files, parts["app/web/"].depends_on) == (4, ["app/core/"])
    assert parts["app/core/"].depends_on == []
    assert {each.node.label: each.evidence for each in drawn.entry_points} == {
        "main": "main function",
        "only_tested": "in 4 files of tests",
    }


def test_a_question_and_a_path_focus_it(project):
    assert labels(project.map("newsletter"))[:2] == ["send_newsletter", "connect"]
    assert set(labels(project.map(paths=["tests"]))) == {"test_it"}
    assert "not focused" in project.map("zzqqxxjj").notices[-1]
    nothing = project.map(paths=["nowhere"])
    assert (nothing.results, render_map(nothing, FORMATS["text"], 300)) == ([], "")
    assert "--path" in nothing.notices[-1]


@pytest.mark.parametrize("format_name", ["text", "markdown", "xml"])
def test_the_budget_is_kept_and_filled(project, format_name):
    drawn = project.map()
    for budget in (300, 700, 1500):
        output = render_map(drawn, FORMATS[format_name], budget)
        assert 0.85 * budget <= estimate_tokens(output) <= budget
        assert "class Ledger" in output
        assert "Cut to fit" in output.splitlines()[-1]
        if format_name == "xml":
            assert ElementTree.fromstring(output).find("symbols/file/symbol").text == "class Ledger"
    assert "Cut to fit" not in render_map(drawn, FORMATS[format_name], 16000)
    with pytest.raises(TheusError, match="holds nothing"):
        render_map(drawn, FORMATS[format_name], 3)


def test_an_update_equals_a_rebuild(project, repo):
    project.map()
    repo.write({"app/a.py": USER.format("first", "Ledger()"), "app/web/pay.py": "pay = 1\n"})
    updated = [map_data(project.map(text)) for text in ("", "ledger")]
    shutil.rmtree(project.index().store)
    assert [map_data(project.map(text)) for text in ("", "ledger")] == updated


def test_notes_stand_by_their_symbols_unless_private(repo):
    repo.write(FILES).run("remember", "Amounts are in cents", "--about", "Ledger")
    assert "Amounts are in cents" in repo.run("map").stdout
    assert repo.json("map")["results"][0]["notes"][0]["text"] == "Amounts are in cents"
    shared = repo.run("map", "--no-private", "--format", "json").stdout
    assert "Ledger" in shared
    assert "cents" not in shared


@pytest.mark.parametrize(
    ("doc", "words"),
    [
        ("shop.user ~~~~~~~~~ Holds the users :copyright: (c) 2014 by a team.", "Holds the users"),
        ("shop.user ~~~~~~~~~ :license: BSD", ""),
        ("eslint-disable-next-line", ""),
        ("Takes *args of _own_name_ or __init__.", "Takes *args of _own_name_ or __init__."),
        ("Adds a :class:`Cart` --- or none.", "Adds a Cart --- or none."),
    ],
)
def test_a_summary_leaves_out_titles_fields_and_directives(doc, words):
    assert summary(doc) == words


def test_the_purpose_may_be_emphasised(repo):
    readme = "# Shop\n\n[![Build](b.svg)](b)\n\n*A shop for tea.*\n\nIt has these features:\n"
    project = Project(repo.write({"README.md": readme, "a.py": "def a(): ...\n"}).root)
    assert project.map().purpose == "A shop for tea."
