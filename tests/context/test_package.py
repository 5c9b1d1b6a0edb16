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


def test_a_long_body_shows_the_lines_that_matter_under_its_signature(shop):
    text = package(shop, "customs", 300)
    numbers = {number for _, number, _ in rows(text)}
    assert {1, 62} <= numbers
    assert 30 not in numbers
    assert "1  def ship(parcel):\n…\n" in text
    assert len(rows(package(shop, "customs", 16000))) == 122


def test_a_big_class_shows_the_member_that_matters_and_no_bare_signature(shop):
    text = package(shop, "Warehouse perishable", 300)
    assert "class Warehouse:" in text
    assert "perishable = self.cold" in text
    assert 30 > text.count("def shelf_") == text.count("second = 2")


def test_a_signature_stands_alone_only_under_a_call_that_is_shown(repo):
    body = "".join(f"    part_{n} = {n}\n" for n in range(200))
    files = {"a.py": f"from b import far\n\ndef near():\n{body}    return far()\n"}
    repo.write(files | {"b.py": f"def far():\n{body}"})
    material = Project(repo.root).material("near")
    seen = set()
    for budget in (200, 600, 1500, 3000, 6000):
        text = render_context(material, "text", budget)
        seen.add(has_call := "return far()" in text)
        assert has_call or "def far" not in text
    assert seen == {True, False}
    assert "def far" in text


def test_the_closing_list_names_lines_that_are_not_shown_as_show_takes_them(shop):
    text = package(shop, "customs", 900)
    place, name = re.search(r"(?m)^Next most likely.*\n- (\S+) (\S+)$", text).groups()
    assert name == "ship"
    more = rows(shop.run("show", place).stdout)
    assert set(more) - set(rows(text))
    assert (
        ElementTree.fromstring(package(shop, "customs", 900, "xml")).find("next/place").get("show")
    )


def test_the_likeliest_file_comes_first_and_tests_come_when_asked_for(shop):
    assert package(shop, "the basket sum is wrong").startswith("== shop/cart.py\n")
    assert package(shop, "where is checkout_total tested?", 120).startswith("== tests/test_cart.py")


def test_a_clipped_line_does_not_pass_for_the_line(repo):
    text = package(repo.write({"a.py": f"def wide():\n    return {'1 + ' * 200}1\n"}), "wide")
    assert [number for _, number, _ in rows(text)] == [1]
    assert re.search(r"(?m)^2~ .*…$", text)


def test_a_heading_with_a_dot_has_no_owner_by_its_first_part(repo):
    repo.write({"a.md": "# Node\n\nOne machine.\n\n# Node.js\n\nNeeds version twenty.\n"})
    material = Project(repo.root).material("version twenty")
    assert (material.pieces[0].node.label, material.pieces[0].owners) == ("Node.js", ())


def test_a_route_is_shown_by_its_handler(repo):
    app = (
        "import flask\napp = flask.Flask('a')\n\n"
        "@app.get('/carts/<id>')\ndef one(id):\n    return 7\n"
    )
    assert "    return 7" in package(repo.write({"app.py": app}), "GET /carts/42", 100)


def test_a_diff_shows_removed_lines_where_they_stood(repo):
    old = (
        "def pay(n):\n    if n < 0:\n        raise Low\n"
        "    fee = 1\n    log(n)\n    return n + fee\n"
    )
    repo.write({"pay.py": old, "notes.md": "# Fees\n\nOne cent.\n"}).commit()
    new = "def pay(n):\n    fee = 1\n    log(n)\n    return n * fee\n"
    repo.write({"pay.py": new, "notes.md": "# Fees\n\nA factor.\n"})
    assert package(repo, "", diff="HEAD") == (
        "== pay.py\n(edited: pay)\n1  def pay(n):\n -     if n < 0:\n -         raise Low\n"
        "2      fee = 1\n3      log(n)\n -     return n + fee\n4+     return n * fee\n\n"
        "== notes.md\n1  # Fees\n - One cent.\n3+ A factor.\n\n"
    )
    removed = repo.json("context", "--diff", "HEAD")["removed"]
    assert {"path": "pay.py", "before_line": 4, "lines": ["    return n + fee"]} in removed


def test_a_secret_in_a_removed_line_is_masked(repo):
    key = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    repo.write({"a.py": f"def f():\n    return '{key}'\n"}).commit()
    text = package(repo.write({"a.py": "def f():\n    return None\n"}), "", diff="HEAD")
    assert " -     return 'REDACTED'" in text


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


def test_a_question_gets_code_from_each_best_file_and_a_task_keeps_to_the_likeliest(repo):
    def steps(name, words):
        body = "".join(f"    x.{words}({n})\n" for n in range(10))
        return "".join(f"def {name}_{n}(x):\n{body}\n" for n in range(40))

    files = {"parcel_tracking.py": steps("track_parcel", "parcel_tracking"), "b.py": "parcel = 1\n"}
    project = Project(repo.write(files).root)
    assert "== b.py" in project.context("how does parcel tracking work", budget=1000).text
    assert "== b.py" not in project.context("fix parcel tracking", budget=1000).text
