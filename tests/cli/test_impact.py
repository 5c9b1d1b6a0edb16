"""`theus impact`, from names and from real git histories."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support import Repo, git
from theus import Project
from theus.text.tokens import estimate_tokens

TAX = "def rate():\n    return 0.2\n\n\ndef unused():\n    return 'x'\n"
CART = "from shop.tax import rate\n\n\ndef total(n):\n    return rate() * n\n"
FILES = {
    "shop/tax.py": TAX,
    "shop/cart.py": CART,
    "tests/test_cart.py": "from shop.cart import total\n\n\ndef test_total():\n    total(1)\n\n\n"
    "def test_other():\n    pass\n",
    "settings.toml": "debug = true\n",
}
TOTAL = ["tests/test_cart.py::test_total"]


@pytest.fixture
def shop(repo):
    return repo.write(FILES).commit()


def changes(repo, revision="HEAD"):
    return {(c.node.label, c.reason) for c in Project(repo.root).impact(diff=revision).changed}


def selected(repo, *names, diff=None):
    return [test.name for test in Project(repo.root).tests_for(names, diff=diff).tests]


def test_results_are_nearest_first_with_reasons_and_notes(theus):
    theus("remember", "Rounds down", "--about", "total")
    code, output, _ = theus("impact", "rate")
    assert code == 0
    assert output.index("depth 1: calls rate, line 5") < output.index("depth 2: calls total")
    assert "Rounds down" in output
    assert "Rounds down" not in theus("impact", "rate", "--no-private")[1]
    data = json.loads(theus("impact", "rate", "--depth", "1", "--format", "json")[1])
    assert [(node["label"], node["edge"]["lines"]) for node in data["results"]] == [("total", [5])]
    assert len(ElementTree.fromstring(theus("impact", "rate", "--format", "xml")[1])) == 3
    assert estimate_tokens(theus("impact", "rate", "--budget", "60")[1]) <= 60


def test_the_list_of_tests_is_never_cut_and_notices_stay_out_of_it(theus, shop):
    shop.write({"shop/tax.py": TAX.replace("0.2", "0.3"), "settings.toml": "debug = false\n"})
    code, output, errors = theus("impact", "--diff", "HEAD", "--tests", "--budget", "1")
    assert (code, output.split()) == (0, TOTAL)
    assert "cannot follow a change to settings.toml" in errors


@pytest.mark.parametrize("revision", ["nope", "--output=x", "", "HEAD..nope", "HEAD:shop"])
def test_a_bad_revision_is_an_error(theus, shop, revision):
    code, output, errors = theus("impact", f"--diff={revision}")
    assert (code, output) == (2, "")
    assert "no commit" in errors or "not checked out" in errors
    assert not (shop.root / "x").exists()


def test_comments_and_line_endings_are_no_change(shop):
    commented = "# Rates.\n" + TAX.replace("0.2\n", "0.2  # a fifth\n\n")
    shop.write({"shop/tax.py": commented, "shop/cart.py": CART.replace("\n", "\r\n")})
    impact = Project(shop.root).impact(diff="HEAD")
    assert impact.changed == []
    assert impact.notices == ["Only comments, blank lines or prose differ in shop/tax.py."]


def test_a_blank_line_in_a_string_is_a_change(shop):
    shop.write({"a.py": 'def f():\n    return """a\nb"""\n'}).commit()
    shop.write({"a.py": 'def f():\n    return """a\n\nb"""\n'})
    assert changes(shop) == {("f", "edited")}


def test_callers_of_a_renamed_symbol_are_found_by_its_old_name(shop):
    shop.write({"other/own.py": "def rate(): ...\n\n\ndef f():\n    rate()\n"}).commit()
    shop.write({"shop/tax.py": TAX.replace("rate", "vat")})
    impact = Project(shop.root).impact(diff="HEAD")
    assert changes(shop) == {("vat", "renamed")}
    reached = {each.node.label: each.reason for each in impact.results}
    assert reached["total"] == "still names"
    assert "f" not in reached
    assert TOTAL[0] in selected(shop, diff="HEAD")


def test_a_deleted_file_reaches_its_users(shop):
    (shop.root / "shop/tax.py").unlink()
    assert {("tax.py", "deleted"), ("rate", "deleted")} <= changes(shop)
    assert TOTAL[0] in selected(shop, diff="HEAD")


def test_an_edited_import_reaches_only_what_uses_it(shop):
    shop.write({"shop/cart.py": CART.replace("shop.tax", "shop.levy")})
    assert changes(shop) == {("cart.py", "imports edited")}
    assert selected(shop, diff="HEAD") == TOTAL


def test_an_added_import_reaches_no_symbol_that_only_says_import(shop):
    text = CART + "\n\ndef late():\n    import os\n\n\ndef match():\n    re.match()\n"
    shop.write({"shop/cart.py": text}).commit().write({"shop/cart.py": "import re\n" + text})
    assert [each.node.label for each in Project(shop.root).impact(diff="HEAD").results] == ["match"]


def test_other_code_outside_symbols_reaches_the_whole_file(shop):
    shop.write({"shop/tax.py": TAX + "print(1)\n"})
    assert changes(shop) == {("tax.py", "edited")}
    assert TOTAL[0] in selected(shop, diff="HEAD")


def test_a_merge_base_leaves_out_the_other_branch(shop):
    git(shop.root, "checkout", "-q", "-b", "trunk")
    shop.write({"shop/cart.py": CART.replace("* n", "+ n")}).commit()
    git(shop.root, "checkout", "-q", "-b", "topic", "HEAD~")
    shop.write({"shop/tax.py": TAX.replace("0.2", "0.3")}).commit()
    assert changes(shop, "trunk...") == changes(shop, "trunk...HEAD") == {("rate", "edited")}
    assert changes(shop, "trunk") == {("rate", "edited"), ("total", "edited")}


def test_a_root_below_the_top_sees_its_own_untracked_files(shop):
    shop.write({"shop/new.py": "def fresh(): ...\n", "outside.py": "def far(): ...\n"})
    assert changes(Repo(shop.root / "shop")) == {("new.py", "added"), ("fresh", "added")}


def test_before_the_first_commit_all_is_added(repo):
    git(repo.write(FILES).root, "init", "-q")
    assert {reason for _, reason in changes(repo)} == {"added"}


def test_pytest_runs_the_ids_of_fixtures_hooks_and_inherited_tests(repo):
    repo.write(
        {
            "lib.py": "class Box:\n    def __len__(self):\n        return size()\n\n"
            "def size():\n    return 1\n",
            "tests.py": "import lib\n\ndef test_odd(value): lib.size()\n",
            "conftest.py": "import pytest, lib\n\n"
            "@pytest.fixture\ndef box():\n    return lib.Box()\n",
            "test_lib.py": "import unittest, pytest, lib\n\n"
            "def test_fixture(box): len(box)\n\n"
            "def test_apart(): ...\n\n"
            "@pytest.fixture\ndef test_data(): lib.size()\n\n"
            "class Mixin:\n    def test_shared(self): lib.size()\n\n"
            "class TestHeir(Mixin): ...\n\n"
            "class TestReplaces(Mixin):\n    def test_shared(self): ...\n\n"
            "class Base(unittest.TestCase):\n    def setUp(self): lib.size()\n\n"
            "class Hooked(Base):\n    def test_hooked(self): ...\n",
        }
    )
    names = selected(repo, "size")
    wanted = ["TestHeir::test_shared", "test_fixture", "Hooked::test_hooked"]
    assert names == [f"test_lib.py::{name}" for name in wanted]
    command = [sys.executable, "-m", "pytest", "-q", *names]
    assert "3 passed" in subprocess.check_output(command, cwd=repo.root, text=True)


def test_a_deleted_automatic_fixture_selects_the_tests_below_it(shop):
    fixture = "import pytest\n\n@pytest.fixture(autouse=True)\ndef clean(): ...\n"
    shop.write({"conftest.py": fixture}).commit().write({"conftest.py": "import pytest\n"})
    assert len(selected(shop, diff="HEAD")) == 2
    (shop.root / "conftest.py").unlink()
    assert len(selected(shop, diff="HEAD")) == 2


def test_an_override_selects_only_tests_that_have_its_class(repo):
    repo.write(
        {
            "lib.py": "class A:\n    def go(self): ...\n\nclass B(A):\n    def go(self): ...\n\n"
            "def run(a: A):\n    a.go()\n",
            "test_lib.py": "from lib import A, B, run\n\ndef test_a(): run(A())\n\n"
            "def test_b(): run(B())\n",
        }
    )
    assert selected(repo, "B.go") == ["test_lib.py::test_b"]


def test_a_registered_function_is_reached_through_its_registry_or_its_name(repo):
    repo.write(
        {
            "web.py": "import flask\napp = flask.Flask('x')\n\n@app.route('/')\ndef home(): ...\n",
            "test_web.py": "from web import app\n\ndef test_client(): app.test_client()\n\n"
            "def test_named(): reverse('home')\n\ndef test_apart(): home = 1\n",
        }
    )
    assert selected(repo, "home") == ["test_web.py::test_named", "test_web.py::test_client"]


def test_each_runner_gets_its_own_form(repo):
    java = "src/test/java/shop"
    repo.write(
        {
            "web/sum.ts": "export function sum() {}\n",
            "web/sum.test.ts": "import {sum} from './sum'\nit('adds', () => { sum() })\n",
            "web/other.test.ts": "it('passes', () => {})\n",
            "go.mod": "module example.test/m\n",
            "calc/calc.go": "package calc\nfunc Add() {}\n",
            "calc/calc_test.go": "package calc\nfunc TestAdd() { Add() }\n",
            "src/main/java/shop/Db.java": "package shop;\nclass Db { static void open() {} }\n",
            f"{java}/BaseTest.java": "package shop;\nabstract class BaseTest {\n"
            "  @BeforeEach void start() { Db.open(); }\n}\n",
            f"{java}/CartTest.java": "package shop;\nclass CartTest extends BaseTest {\n"
            "  @Test void adds() {}\n}\n",
        }
    )
    assert selected(repo, "web/sum.ts::sum") == ["web/sum.test.ts"]
    assert selected(repo, "Add") == ["./calc"]
    assert selected(repo, "Db.open") == ["shop.CartTest"]


def test_a_change_that_reaches_nothing_tells_of_unresolved_calls(repo):
    files = {
        "user.py": "from orm import Model\n\nclass User(Model):\n    def ban(self): ...\n",
        "views.py": "from user import User\n\ndef view():\n    User.query.first().ban()\n",
    }
    impact = Project(repo.write(files).root).impact(["User.ban"])
    assert impact.notices == ["1 call named ban could not be resolved. Look in views.py."]
