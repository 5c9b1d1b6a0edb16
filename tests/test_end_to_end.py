import shutil

import pytest

from tests.support import FIXTURES, Repo


@pytest.fixture
def bookshop(tmp_path):
    return Repo(shutil.copytree(FIXTURES / "repos" / "bookshop", tmp_path / "bookshop")).commit()


def test_a_newcomer_asks_and_gets_the_right_code(bookshop):
    for question, wanted in {
        "how is the cookie signed": "symbol:shop/sessions.py::seal",
        "formt_price": "symbol:web/money.ts::formatPrice",
        "Cart.total": "symbol:shop/cart.py::Cart.total",
        "how much does a country levy": "symbol:shop/tax.py::rate",
    }.items():
        assert bookshop.json("query", question)["results"][0]["id"] == wanted, question
    assert bookshop.run("query", "xylophone").returncode == 1


def test_the_graph_ties_code_to_settings_and_packages(bookshop):
    edges = {(edge["source"], edge["type"], edge["target"]) for edge in bookshop.graph()["edges"]}
    assert edges >= {
        ("symbol:shop/sessions.py::seal", "references", "entity:env:COOKIE_KEY"),
        ("symbol:shop/sessions.py::seal", "references", "symbol:shop/cart.py::Cart.total"),
        ("file:shop/sessions.py", "imports", "entity:package:pypi/itsdangerous"),
        ("file:pyproject.toml", "imports", "entity:package:pypi/itsdangerous"),
        ("symbol:web/Basket.tsx::Basket", "references", "symbol:web/money.ts::formatPrice"),
        ("symbol:README.md::Bookshop", "contains", "symbol:README.md::Bookshop.Running it"),
    }
