import pytest

from tests.indexing.noted import refreshed
from tests.indexing.shop import SHOP
from theus.graph.naming import AmbiguousNameError, UnknownNameError, candidates, find

FILES = SHOP | {
    "shop/order.py": "class Order:\n    def total(self):\n        return 1\n",
    "docs/api.md": "# Cart\n\nHolds things.\n",
    "odd 50%.py": "def odd(): ...\n",
}
TOTAL, CART = "symbol:shop/cart.py::Cart.total", "file:shop/cart.py"


def test_every_form_of_a_name(repo):
    root = str(repo.write(FILES).root.resolve())
    meanings = {
        TOTAL: [
            *(TOTAL, "Cart.total", "Cart::total", "Cart.total()", "shop.cart.Cart.total"),
            *("shop/cart.py::Cart.total", "shop/cart.py::total", "cart.py::Cart::total"),
            *("shop/cart.py:7", "../shop/cart.py:6:5", f"{root}/shop/cart.py:7"),
        ],
        CART: ["shop/cart.py", "./shop/cart.py", "..\\shop\\cart.py", "cart.py", "shop/cart.py:1"],
        "file:web/page.ts": ["page.ts", "./page.ts"],
        "symbol:shop/cart.py::Cart": ["Cart", " shop.Cart "],
        "symbol:README.md::Shop.Checkout": ["Checkout"],
        "entity:env:FEE": ["FEE"],
        "symbol:odd 50%25.py::odd": ["odd 50%.py::odd", "odd 50%.py:1"],
    }
    with refreshed(repo) as held:
        for expected, names in meanings.items():
            for name in names:
                assert find(held.reader, name, root=root, cwd=f"{root}/web").id == expected, name
        for name in (
            "",
            "::",
            "cart",
            "Order.rate",
            "shop/cart.py:99",
            "/etc/cart.py",
            "\0",
            "\udcff",
        ):
            assert candidates(held.reader, name, root=root) == [], name


def test_errors_show_the_way_out(repo):
    with refreshed(repo.write(FILES)) as held:
        with pytest.raises(AmbiguousNameError) as ambiguous:
            find(held.reader, "total", command="theus callers")
        with pytest.raises(UnknownNameError, match=r"Did you mean shop/order\.py::Order\?"):
            find(held.reader, "Ordr")
    assert str(ambiguous.value).split("\n")[1:] == [
        "  shop/cart.py::Cart.total    line 6",
        "  shop/order.py::Order.total  line 2",
        "Pick one, for example: theus callers shop/cart.py::Cart.total",
    ]


def test_the_example_of_an_ambiguous_name_is_the_code_in_use(repo):
    files = {
        "__tests__/run.ts": "function run() {}\nrun();\n",
        "lib/run.d.ts": "export declare function run(): void;\n",
        "src/run.ts": "export function run() {}\nexport function start() { run(); }\n",
    }
    with refreshed(repo.write(files)) as held, pytest.raises(AmbiguousNameError) as ambiguous:
        find(held.reader, "run")
    assert [node.path for node in ambiguous.value.candidates] == list(reversed(files))
    assert str(ambiguous.value).endswith("for example: src/run.ts::run")
