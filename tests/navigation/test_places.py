import re

import pytest

from theus import Project, UnknownNameError

CART = (
    "class Cart:\n    def total(self):\n        a = 1\n        b = 2\n        return a\n\n"
    "    def size(self): ...\n"
)
FILES = {
    "shop/cart.py": CART,
    "shop/deep/tax.py": "def rate(): ...\n",
    "shopping.py": "from shop.deep.tax import rate\n\ndef main():\n    rate()\n",
    "long.py": "def long():\n" + "".join(f"    x_{n} = {n}\n" for n in range(400)),
}


@pytest.fixture
def shop(repo):
    return repo.write(FILES).commit()


@pytest.mark.parametrize(
    "name", ["shop/cart.py:4-7", "shop/cart.py#L4-L7", "cart.py:4-99", "cart.py:7-4"]
)
def test_a_range_prints_its_lines_under_their_signatures(shop, name):
    assert shop.run("show", name).stdout == (
        "== shop/cart.py\n1  class Cart:\n2      def total(self):\n…\n4          b = 2\n"
        "5          return a\n7      def size(self): ...\n\n"
    )


def test_json_keeps_the_symbol_at_the_first_line(shop):
    data = shop.json("show", "shop/cart.py:4-5")
    assert [node["label"] for node in data["results"]] == ["total"]
    assert [line["number"] for line in data["lines"]] == [4, 5]
    assert "lines" not in shop.json("show", "shop/cart.py:4:9")
    assert shop.run("show", "shop/cart.py:50-60").returncode == 1


def test_a_cut_range_says_how_to_go_on(shop):
    numbers, place = set(), "long.py:100-400"
    while place:
        text = shop.run("show", place, "--budget", "1200").stdout
        numbers.update(map(int, re.findall(r"(?m)^(\d+)  +x_", text)))
        place = "".join(re.findall(r"go on with (\S+)\.$", text))
    assert numbers == set(range(100, 401))


@pytest.mark.parametrize("name", ["shop", "shop/", "./shop", "shop\\"])
def test_a_folder_stands_for_its_files(shop, name):
    project = Project(shop.root)
    sections = project.show(name).sections
    assert [each.node.path for each in sections["files"]] == ["shop/cart.py", "shop/deep/tax.py"]
    assert [each.node.path for each in sections["importers"]] == ["shopping.py"]
    assert "main" in {each.node.label for each in project.impact([name]).results}
    assert [each.node.path for each in project.callers(name).results] == ["shopping.py"]
    assert project.path("shopping.py", name).results
    assert "file:shop/deep/tax.py" in project.graph(name, depth=0)


def test_a_folder_has_a_card_and_the_start_of_its_name_is_no_folder(shop):
    assert shop.run("show", "shop/deep").stdout.startswith("shop/deep/  folder\n\nFiles (1)\n")
    with pytest.raises(UnknownNameError):
        Project(shop.root).show("sho")
