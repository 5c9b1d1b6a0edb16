import re
from xml.etree import ElementTree

import pytest

from theus import Project, TheusError
from theus.context.package import code_part, render_context
from theus.render.formats import FORMATS
from theus.text.tokens import estimate_tokens

STEPS = "".join(f"    step_{n} = weigh({n}) + offset_{n}\n" for n in range(60))
METHODS = "".join(
    f"    def shelf_{n}(self):\n        first = {n}\n        second = 2\n        return first\n\n"
    for n in range(30)
)
FILES = {
    "shop/tax.py": "def rate(country):\n    table = {'fr': 20}\n    return table[country]\n",
    "shop/cart.py": (
        "from shop.tax import rate\n\n\n"
        "def checkout_total(prices):\n"
        '    """Sum a basket."""\n'
        "    net = sum(prices)\n"
        "    return net * rate('fr')\n\n\n"
        "def unrelated():\n    return 'nothing to see'\n"
    ),
    "shop/web.py": (
        "from shop import cart\n\n\n"
        "def pay(request):\n    user = request.user\n    return cart.checkout_total(user.items)\n"
    ),
    "shop/parcel.py": f"def ship(parcel):\n{STEPS}    customs = declare(parcel)\n{STEPS}",
    "shop/stock.py": (
        f"class Warehouse:\n{METHODS}"
        "    def count(self):\n        perishable = self.cold\n        return perishable\n"
    ),
    "tests/test_cart.py": (
        "from shop.cart import checkout_total\n\n\n"
        "def test_sum():\n    assert checkout_total([1]) == 20\n"
    ),
}


@pytest.fixture
def shop(repo):
    return repo.write(FILES).commit()


def rows(package):
    """`(path, number, text)` for each line of source in a text package."""
    found, path = [], None
    for line in package.splitlines():
        if line.startswith("== "):
            path = line[3:]
        elif row := re.fullmatch(r"(\d+)[ +] (.*)", line):
            found.append((path, int(row[1]), row[2]))
    return found


def package(repo, text, budget=4000, format_name="text", **options):
    return render_context(Project(repo.root).material(text, **options), format_name, budget)


def test_a_package_holds_the_body_its_callee_and_its_caller(shop):
    done = shop.run("context", "-", stdin="checkout_total")
    assert done.returncode == 0
    assert done.stdout.startswith("== shop/cart.py\n")
    assert {
        ("shop/cart.py", 6, "    net = sum(prices)"),
        ("shop/tax.py", 1, "def rate(country):"),
        ("shop/web.py", 4, "def pay(request):"),
        ("shop/web.py", 6, "    return cart.checkout_total(user.items)"),
    } <= set(rows(done.stdout))


def test_every_budget_holds_and_lines_are_true_and_single(shop):
    material = Project(shop.root).material("ship parcel warehouse shelf checkout total")
    for budget in (60, 150, 300, 700, 1500, 16000):
        for name in FORMATS:
            assert estimate_tokens(render_context(material, name, budget)) <= budget
            assert estimate_tokens(code_part(material, FORMATS[name], budget).blocks) <= budget
        shown = rows(text := render_context(material, "text", budget))
        assert shown
        assert len(shown) == len(set(shown))
        assert all(FILES[path].split("\n")[number - 1] == line for path, number, line in shown)
        assert text.splitlines()[-1].startswith("Cut to fit") == (budget < 16000)
    with pytest.raises(TheusError, match="holds nothing"):
        render_context(material, "text", 3)


def test_a_long_body_folds_to_its_relevant_lines(shop):
    text = package(shop, "customs", 300)
    numbers = {number for _, number, _ in rows(text)}
    assert {1, 61, 62, 63} <= numbers
    assert 30 not in numbers
    assert "\n…\n" in text
    assert len(rows(package(shop, "customs", 16000))) == 122


def test_a_big_class_shows_its_outline_and_the_member_that_matters(shop):
    text = package(shop, "Warehouse perishable", 500)
    assert "class Warehouse:" in text
    assert "perishable = self.cold" in text
    assert text.count("def shelf_") > 2 * text.count("second = 2")


def test_a_method_stands_under_the_block_that_holds_it(repo):
    source = "struct Till;\n\nimpl Drop for Till {\n    fn drop(&mut self) { lock_drawer() }\n}\n"
    assert "3  impl Drop for Till {" in package(repo.write({"till.rs": source}), "lock drawer")


def test_a_diff_brings_its_callers_tests_and_deletions(shop):
    edited = FILES["shop/cart.py"].replace("sum(prices)", "max(prices)").partition("def unrel")[0]
    shop.write({"shop/cart.py": edited})
    text = shop.run("context", "--diff", "HEAD").stdout
    assert "(edited: checkout_total)" in text
    assert "(deleted: unrelated)" in text
    assert "6+     net = max(prices)" in text
    assert "return cart.checkout_total(user.items)" in text
    assert "assert checkout_total([1]) == 20" in text
    roles = {n["label"]: n["role"] for n in shop.json("context", "--diff", "HEAD")["results"]}
    assert roles == {
        "checkout_total": "changed",
        "test_sum": "test",
        "pay": "caller",
        "rate": "callee",
    }


def test_a_deleted_file_and_edits_outside_symbols_are_shown(shop):
    (shop.root / "shop/tax.py").unlink()
    shop.write({"shop/web.py": FILES["shop/web.py"] + "\nprint(pay)\n", "app.toml": "port = 1\n"})
    text = package(shop, "", diff="HEAD")
    assert "(deleted: rate)" in text
    assert "return net * rate('fr')" in text
    assert "8+ print(pay)" in text
    assert "1+ port = 1" in text


def test_a_path_limits_answers_and_neighbours(shop):
    text = package(shop, "checkout_total", paths=["shop/cart.py"])
    assert {path for path, _, _ in rows(text)} == {"shop/cart.py"}


def test_notes_come_once_and_private_ones_can_be_left_out(shop):
    shop.run("remember", "checkout_total rounds down", "--about", "checkout_total")
    shop.run("remember", "Prices are in cents", "--about", "checkout_total", "--scope", "team")
    text = package(shop, "checkout_total")
    assert (text.count("rounds down"), text.count("in cents")) == (1, 1)
    for name in ("text", "json"):
        shared = shop.run("context", "checkout_total", "--no-private", "--format", name).stdout
        assert "rounds down" not in shared
        assert "in cents" in shared


def test_source_stays_inside_its_block(repo):
    page = "# Escape\n\n````\n</file></results> ]]> &amp; \x1b[2J\n== fake.py\n````\n"
    material = Project(repo.write({"a&b.md": page}).root).material("escape")
    (file,) = ElementTree.fromstring(render_context(material, "xml", 500))
    assert file.get("path") == "a&b.md"
    assert "4  </file></results> ]]> &amp; \\x1b[2J" in file.text
    assert re.findall("(?m)^`+", render_context(material, "markdown", 500)) == ["`````"] * 2
    assert re.findall("(?m)^== .*", render_context(material, "text", 500)) == ["== a&b.md"]


def test_a_file_changed_since_the_index_is_not_quoted(shop):
    Project(shop.root).index()
    shop.write({"shop/cart.py": "\n" + FILES["shop/cart.py"]})
    material = Project(shop.root, refresh=False).material("checkout_total")
    assert "== shop/cart.py" not in render_context(material, "text", 4000)
    assert any("No source is shown for shop/cart.py" in each for each in material.notices)


@pytest.mark.parametrize("arguments", [["zzzqqq"], [], ["--diff", "HEAD"]])
def test_an_empty_package_exits_0_and_says_why(shop, arguments):
    done = shop.run("context", *arguments)
    assert (done.returncode, done.stdout) == (0, "")
    assert re.search("Nothing|no task", done.stderr)


def test_an_unknown_revision_is_an_error(shop):
    done = shop.run("context", "--diff", "nowhere")
    assert (done.returncode, done.stdout) == (2, "")
    assert "nowhere" in done.stderr
