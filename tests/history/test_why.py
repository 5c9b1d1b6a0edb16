from xml.etree import ElementTree

import pytest

from tests.support import git
from theus import Project
from theus.history.render import render_origins
from theus.render.formats import FORMATS
from theus.text.tokens import estimate_tokens

KEY = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
REASON = (
    f"Round half up (#12)\n\nBanks want it, see PAY-7.\nToken: {KEY}\n\nSigned-off-by: A <a@b.c>"
)


def cart(total, other):
    return f"def total(n):\n    n += 1\n    return {total}\n\n\ndef other():\n    return {other}\n"


@pytest.fixture
def past(repo):
    repo.write({"shop/cart.py": cart("n", 0), "test_cart.py": "a = 0\n"}).commit("Add the cart")
    repo.write({"shop/cart.py": cart("round(n)", 0), "test_cart.py": "a = 1\n"}).commit(REASON)
    repo.write({"shop/cart.py": cart("round(n)", 1)}).commit("Change the other")
    git(repo.root, "mv", "shop/cart.py", "shop/basket.py")
    return repo.commit("Rename")


def subjects(repo, name):
    return [commit["subject"] for commit in repo.json("why", name)["commits"]]


def test_a_symbol_has_its_own_commits_with_reasons_partners_and_notes(past):
    past.run("remember", "Totals are in cents", "--about", "total")
    data = past.json("why", "total")
    newest, first = data["commits"]
    assert (newest["subject"], first["subject"]) == ("Round half up (#12)", "Add the cart")
    assert newest["body"] == "Banks want it, see PAY-7.\nToken: REDACTED"
    assert (newest["issues"], newest["author"]) == (["#12", "PAY-7"], "Test")
    assert newest["id"] == git(past.root, "rev-parse", "HEAD~2").strip()
    assert data["changes_with"] == [{"path": "test_cart.py", "commits": 2, "share": 1.0}]
    text = past.run("why", "total").stdout
    assert all(each in text for each in ("| Banks want it", "test_cart.py", "in cents"))
    assert KEY not in text
    assert "in cents" not in past.run("why", "total", "--no-private").stdout


@pytest.mark.parametrize("name", ["shop/basket.py", "shop/"])
def test_a_file_and_a_folder_are_followed_through_a_rename(past, name):
    assert subjects(past, name) == [
        "Rename",
        "Change the other",
        "Round half up (#12)",
        "Add the cart",
    ]


def test_lines_are_found_again_under_uncommitted_edits(past):
    past.write({"shop/basket.py": "def new():\n    pass\n\n\n" * 3 + cart("round(n)", 2)})
    assert subjects(past, "other") == ["Change the other", "Add the cart"]
    assert subjects(past, "shop/basket.py:14-14") == ["Add the cart"]


def test_no_history_exits_1_with_valid_json(past, tmp_path):
    past.write({"new.py": "def fresh(): ...\n"})
    for name in ("fresh", "new.py"):
        done = past.run("why", name)
        assert (done.returncode, done.stderr) == (1, "No commit holds it yet.\n")
    assert past.json("why", "fresh")["commits"] == []


def test_every_budget_holds_and_keeps_the_first_and_last_commit(past):
    for n in range(30):
        message = f"Step {n} </commit> ```\n\n" + "A long reason. " * 40
        past.write({"shop/basket.py": cart(n, 1)}).commit(message)
    origins = Project(past.root).why("total")
    for style in FORMATS.values():
        for budget in (250, 700, 2000, 20000):
            text = render_origins(origins, style, budget)
            assert estimate_tokens(text) <= budget
            assert "Add the cart" in text and "Step 29" in text
    assert len(ElementTree.fromstring(text).find("commits")) == 32
