"""A repository with a front end, a back end and a database, asked through the command."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import FIXTURES, Repo
from theus import Project
from theus.cli import main

CART = "GET /api/carts/{cart_id}"
CART_TEST = "api/tests/test_urls.py::test_a_cart_is_served"
BASKETS = "api/shop/routers/baskets.py"


class Shop(Repo):
    def __init__(self, root, capsys):
        super().__init__(root)
        self.captured = capsys.readouterr

    def text(self, *arguments, code=0):
        """The output, or with a failing `code` the errors too."""
        ended, (output, errors) = main([*arguments, "--root", str(self.root)]), self.captured()
        assert ended == code, errors
        return output + errors if code else output

    def data(self, *arguments):
        return json.loads(self.text(*arguments, "--format", "json"))

    def labels(self, *arguments, key="results"):
        return [node["label"] for node in self.data(*arguments)[key]]

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        self.write({path: text.replace(old, new)})


@pytest.fixture
def shop(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    root = shutil.copytree(FIXTURES / "repos" / "storefront", tmp_path / "shop")
    return Shop(root, capsys).commit()


def reasons(nodes):
    return {node["label"]: node["reason"] for node in nodes}


def test_entities_go_by_the_names_that_people_type(shop):
    for name in (
        *(CART, "get /api/carts/:id", "GET /api/carts/<int:pk>", f"{CART}@api"),
        *(f"route:{CART}", "GET /api/carts/42", "GET http://localhost:8000/api/carts/42?full=1"),
    ):
        assert shop.labels("show", name) == [CART], name
    assert shop.labels("show", "/api/products") == ["GET /api/products"]
    several = shop.text("show", "/api/carts/42", code=2)
    assert CART in several and "DELETE /api/carts/{cart_id}" in several
    assert CART in shop.text("show", "PUT /api/carts/42", code=1)
    for name, identity in {
        "carts": "entity:table:carts",
        "table:carts": "entity:table:carts",
        "Cart": "symbol:api/shop/models.py::Cart",
        "model:Cart": "entity:model:Cart@api",
        "DATABASE_URL": "entity:env:DATABASE_URL",
    }.items():
        assert [node["id"] for node in shop.data("show", name)["results"]] == [identity]


def test_code_hides_an_entity_of_its_name_and_says_so(shop):
    pet = "import jakarta.persistence.Entity;\n@Entity\nclass Pet { Pet() {} }\n"
    shop.write({"Pet.java": pet, "seed.py": "def products():\n    return []\n"})
    assert shop.data("show", "Pet")["results"][0]["kind"] == "class"
    card = shop.data("show", "products")
    assert card["results"][0]["kind"] == "function"
    assert "table:products" in card["notices"][0]


def test_cards_tie_entities_to_code(shop):
    route = shop.data("show", CART)
    assert route["source"][0]["text"] == '@router.get("/{cart_id}")'
    assert [node["label"] for node in route["callees"]] == ["read_cart"]
    assert [node["label"] for node in route["users"]] == ["fetchCart"]
    assert shop.labels("show", "read_cart", key="routes") == [CART]
    table = shop.text("show", "carts")
    assert "session.add(Cart(owner=owner))" in table and "DELETE FROM carts" in table
    assert "list_products" not in table
    assert "postgresql://" not in shop.text("show", "DATABASE_URL")


def test_a_path_leads_from_a_component_to_a_table(shop):
    chain = shop.labels("path", "CartPage", "carts")
    assert chain == ["CartPage", "fetchCart", CART, "read_cart", "Cart", "carts"]


def test_impact_crosses_routes_and_models(shop):
    assert shop.text("impact", "read_cart", "--tests").split() == [CART_TEST]
    impact = shop.data("impact", "read_cart")
    assert {CART, "fetchCart", "CartPage"} <= reasons(impact["results"]).keys()
    assert [(page["path"], page["label"]) for page in impact["docs"]] == [("README.md", "Carts")]
    reached = shop.labels("impact", "carts")
    assert {"Cart", "open_cart", "drop_cart", "CartPage"} <= set(reached)
    assert "list_products" not in reached
    assert {"connect", "fetchProducts"} <= set(shop.labels("impact", "DATABASE_URL"))


def test_a_diff_finds_the_clients_of_a_route_that_is_gone(shop):
    shop.edit("api/shop/main.py", 'baskets.router, prefix="/api"', 'baskets.router, prefix="/v2"')
    impact = shop.data("impact", "--diff", "HEAD")
    assert reasons(impact["changed"])["GET /v2/carts/{cart_id}"] == "renamed"
    assert reasons(impact["results"])["fetchCart"] == "called"
    assert reasons(impact["docs"]) == {"Carts": "still mentions"}
    assert CART_TEST in shop.text("impact", "--diff", "HEAD", "--tests").split()
    shop.commit()
    (shop.root / "api/shop/routers/catalog.py").unlink()
    impact = shop.data("impact", "--diff", "HEAD")
    assert reasons(impact["changed"])["GET /api/products"] == "deleted"
    assert "fetchProducts" in reasons(impact["results"])


def test_a_diff_tells_inline_handlers_apart(shop):
    server = """import express from "express";
const app = express();
app.get("/ping", (request, response) => {
  response.send("pong");
});
app.get("/time", (request, response) => {
  response.send("noon");
});
"""
    calls = "".join(f'function {n}() {{ return fetch("/{n}"); }}\n' for n in ("ping", "time"))
    shop.write({"edge/server.js": server, "web/src/probes.js": calls}).commit()
    shop.edit("edge/server.js", "pong", "PONG")
    impact = shop.data("impact", "--diff", "HEAD")
    assert reasons(impact["changed"]) == {"server.js": "edited", "GET /ping": "edited"}
    assert reasons(impact["results"]).keys() & {"ping", "time"} == {"ping"}


def test_query_map_and_context_offer_entities(shop):
    assert shop.labels("query", "--type", "route") == [
        *("POST /api/carts", CART, "DELETE /api/carts/{cart_id}", "GET /api/products")
    ]
    assert "2 of 4" in shop.data("query", "--type", "route", "--limit", "2")["notices"][0]
    for text in ("GET /api/carts/{id}", "who serves GET /api/carts/42"):
        assert shop.labels("query", text)[:2] == [CART, "read_cart"]
    assert shop.data("query", "how is a cart opened")["results"][0]["type"] == "symbol"
    kinds = {node["kind"] for node in shop.data("map")["entry_points"]}
    assert kinds >= {"route", "command", "service", "table"}
    package = shop.text("context", CART)
    assert package.count("session.get(Cart, cart_id)") == 1 and "fetchCart" in package


def test_a_note_stays_with_its_route_until_that_goes(shop):
    shop.text("remember", "Guests may read any basket.", "--about", "GET /api/carts/:id")

    def states(*arguments):
        return [note["state"] for note in shop.data(*arguments)["notes"]]

    shop.edit(BASKETS, "\nrouter =", "\n\n\nrouter =")
    assert states("show", CART) == states("show", "read_cart") == ["fresh"]
    assert "Guests may" in shop.text("query", "read_cart", "--limit", "1")
    shop.edit(BASKETS, '@router.get("/{cart_id}")\n', "")
    assert [note["state"] for note in shop.data("recall", "guests")["results"]] == ["orphaned"]


def test_updates_give_the_graph_of_a_rebuild(shop):
    def graph(**options):
        return Path(Project(shop.root).index(**options).store, "graph.json").read_bytes()

    def move_handler():
        head, mark, handler = (shop.root / BASKETS).read_text().partition("@router.delete")
        imports = "from shop.database import connect\nfrom shop.routers.baskets import router\n"
        shop.write({BASKETS: head, "api/shop/routers/drop.py": imports + mark + handler})

    seen = [graph()]
    for edit in (
        lambda: shop.edit(BASKETS, 'prefix="/carts"', 'prefix="/baskets"'),
        move_handler,
        (shop.root / "api/shop/routers/catalog.py").unlink,
        lambda: shop.write({"api/shop/routers/package.json": '{"name": "routers"}\n'}),
    ):
        edit()
        updated = graph()
        assert updated not in seen
        assert updated == graph(full=True)
        seen.append(updated)


def test_a_card_says_each_tie_once(shop):
    routes = shop.text("query", "--type", "route")
    assert "calls open_cart" in routes and "defined by" not in routes
    handler = shop.text("query", "open_cart", "--limit", "1")
    assert "defines POST /api/carts" in handler and "called by POST" not in handler
    tables = shop.text("query", "--type", "table")
    assert "defined by db/migrations/001_carts.sql, Cart" in tables
    assert "used by Cart" not in tables and "defined by db/migrations/002" not in tables
    card = shop.text("show", CART)
    assert "Runs (1)" in card and "Defined by" not in card


def test_a_method_of_a_model_is_no_change_to_its_table(shop):
    models, field = "api/shop/models.py", "    owner: Mapped[str]\n"
    shop.edit(models, field, f"{field}\n    def title(self):\n        return self.owner\n")
    shop.commit()
    shop.edit(models, "return self.owner", "return self.owner.title()")
    assert shop.labels("impact", "--diff", "HEAD", key="changed") == ["title"]
    shop.edit(models, "Mapped[str]", "Mapped[int]")
    assert "carts" in shop.labels("impact", "--diff", "HEAD", key="changed")
