import random

import pytest

from tests.support import git
from theus import Project

SHOP = {
    "shop/cart.py": "class Cart:\n    def total(self):\n        return 1\n\n"
    "    def weight(self):\n        return 2\n",
    "shop/bill.py": "class Bill:\n    def total(self):\n        return 2\n\n"
    "def due(bill: Bill):\n    return bill.total()\n",
    "shop/gift.py": "from shop.cart import Cart\n\nclass Gift(Cart):\n    def total(self):\n"
    "        return 0\n",
    "shop/web.py": "from shop.cart import Cart\n\ndef page(cart: Cart, other):\n"
    "    cart.total()\n    return other.total(), 'subtotal'\n",
    "templates/cart.html": "<p>{{ cart.total }} for {{ cart.weight }}</p>\n",
    "report.sql": "SELECT total FROM carts;\n",
}


def places(answer):
    return {(line["path"], line["line"]): line["certainty"] for line in answer["lines"]}


def test_each_line_is_listed_with_how_sure_it_is_and_namesakes_are_counted(repo):
    answer = repo.write(SHOP).json("usages", "Cart.total")
    assert places(answer) == {
        ("shop/cart.py", 2): "definition",
        ("shop/gift.py", 4): "definition",
        ("shop/web.py", 4): "reference",
        ("shop/web.py", 5): "possible",
        ("templates/cart.html", 1): "possible",
        ("report.sql", 1): "possible",
    }
    assert answer["namesakes"] == 2


def test_a_line_with_a_namesake_and_an_unknown_stays(repo):
    both = "from shop.bill import Bill\ndef f(b: Bill, c):\n    return b.total() + c.total()\n"
    answer = repo.write(SHOP | {"both.py": both}).json("usages", "Cart.total")
    assert places(answer)["both.py", 3] == "possible"


def test_a_reference_under_another_name_is_listed(repo):
    repo.write({"a.py": "def run(): ...\n", "b.py": "from a import run as go\n\ngo()\n"})
    assert places(repo.json("usages", "a.run")) == {
        ("a.py", 1): "definition",
        ("b.py", 1): "reference",
        ("b.py", 3): "reference",
    }


def test_a_literal_names_the_symbol_around_it(repo):
    [line] = repo.write(SHOP).json("usages", "--literal", "'subtot")["lines"]
    assert (line["line"], line["symbol"]) == (5, "symbol:shop/web.py::page")


def test_files_outside_the_index_are_named_if_they_have_the_word(repo):
    hidden = {".theusignore": "old/\n", "old/a.py": "total = 1\n", "old/b.py": "other = 1\n"}
    answer = repo.write(SHOP | hidden).commit().json("usages", "Cart.total")
    assert answer["skipped"] == ["old/a.py"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_way_a_file_was_saved_changes_nothing(repo, encoding):
    text = "Le café coûte très cher à Besançon, déjà.\r\nLe total dépasse.\r\n"
    answer = repo.write(SHOP | {"a.txt": text.encode(encoding)}).json("usages", "Cart.total")
    assert places(answer)["a.txt", 2] == "possible"


def test_a_secret_on_a_listed_line_is_masked(repo):
    token = "ghp_" + "a1B2" * 9
    done = repo.write({"a.py": f"total = '{token}'\n"}).run("usages", "total")
    assert "total" in done.stdout
    assert token not in done.stdout


def test_no_line_exits_1_and_no_name_exits_2(repo):
    assert repo.write(SHOP).run("usages", "discount").returncode == 1
    assert "--literal" in (done := repo.run("usages")).stderr
    assert done.returncode == 2


def test_callers_points_to_usages_where_it_cannot_be_sure(repo):
    repo.write(SHOP)
    assert "templates/cart.html" in repo.run("callers", "Cart.weight").stdout
    assert "theus usages Cart" in repo.run("callers", "Cart").stdout
    assert "usages" not in repo.run("callers", "due").stdout


def test_every_line_that_git_finds_is_accounted_for(repo):
    draw = random.Random(1)
    pieces = ["total", "total", "_", "é", "$", "-", ".", " ", "\n", "\r\n", "\r", "\f", "x", "'"]
    files = {
        f"f{at}{suffix}": "".join(draw.choices(pieces, k=60))
        for at in range(5)
        for suffix in (".py", ".md", ".yml", ".bin", "")
    }
    repo.write(SHOP | files).commit()
    found = Project(repo.root).usages("Cart.total")
    counts = git(repo.root, "grep", "-Iwc", "total").splitlines()
    wanted = sum(int(n) for path, n in (c.split(":") for c in counts) if path not in found.skipped)
    assert len(found.lines) + found.namesakes == wanted
