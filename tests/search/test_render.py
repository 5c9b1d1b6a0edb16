import re
from xml.etree import ElementTree

import pytest

from theus.errors import TheusError
from theus.model.graph import Edge, Node
from theus.model.ids import symbol_id
from theus.model.results import Answer, Hit, Line, Subgraph
from theus.render.formats import FORMATS
from theus.search.render import render_answer
from theus.text.tokens import estimate_tokens


def function(key, path="shop/cart.py", signature=None):
    label = key.rpartition(".")[2]
    signature = signature or f"def {label}(self)"
    return Node(
        symbol_id(path, key), "symbol", "method", label, path, 9, 20, "python", signature, ""
    )


def call(source, target, confidence="exact"):
    return Edge(source.id, target.id, "references", "call", (10,), confidence)


def answer_of(nodes, lines, others=(), edges=()):
    hits = [Hit(node, 1.5, lines, {"keywords": 1.5}) for node in nodes]
    return Answer("total", hits, Subgraph([*nodes, *others], list(edges)), [])


@pytest.fixture
def answer():
    total, pay = function("Cart.total"), function("Cart.pay")
    rate, table = function("rate", "shop/tax.py"), function("table", "shop/tax.py")
    lines = [Line(9, "    def total(self):"), Line(10, "        return rate() < 1")]
    edges = [call(total, rate), call(pay, total), call(rate, table), call(total, table, "guess")]
    return answer_of([total], lines, [pay, rate, table], edges)


def test_text(answer):
    assert render_answer(answer, FORMATS["text"], 2000) == (
        "shop/cart.py:9  method Cart.total\n"
        "  def total(self)\n"
        "    10  return rate() < 1\n"
        "  calls rate (shop/tax.py:9)\n"
        "  called by Cart.pay (line 9)\n"
        "\n"
        "rate (shop/tax.py:9) calls table (shop/tax.py:9)\n"
    )


@pytest.mark.parametrize("line", ["def total(self): return 1", "def total("])
def test_a_signature_is_shown_once(line):
    answer = answer_of([function("total")], [Line(9, line)])
    assert render_answer(answer, FORMATS["text"], 2000).count("def total") == 1


def test_markdown(answer):
    assert render_answer(answer, FORMATS["markdown"], 2000).startswith(
        "## `shop/cart.py:9` method `Cart.total`\n"
        "```python\ndef total(self)\n10  return rate() < 1\n```\n"
        "- calls `rate` (`shop/tax.py:9`)\n"
    )


def test_xml(answer):
    result, link = ElementTree.fromstring(render_answer(answer, FORMATS["xml"], 2000, explain=True))
    assert (result.get("path"), result.get("name")) == ("shop/cart.py", "Cart.total")
    assert result.findtext("code") == "\n10  return rate() < 1\n"
    assert result.findtext("why") == "score 1.5 (keywords 1.5)"
    assert link.text == "rate (shop/tax.py:9) calls table (shop/tax.py:9)"


@pytest.mark.parametrize("name", FORMATS)
def test_the_budget_holds_and_the_last_line_counts_what_was_cut(name):
    nodes = [function(f"step{n}") for n in range(10)]
    lines = [Line(n, f"value = compute({n}, '合计')") for n in range(10, 15)]
    answer = answer_of(nodes, lines, edges=[call(node, nodes[0]) for node in nodes])
    whole = render_answer(answer, FORMATS[name], 10**6)
    size = estimate_tokens(whole)
    assert render_answer(answer, FORMATS[name], size) == whole
    assert "Cut to fit" not in whole
    for budget in [*range(40, size, 23), size - 1]:
        output = render_answer(answer, FORMATS[name], budget)
        assert estimate_tokens(output) <= budget
        last = output.splitlines()[-1]
        assert "Cut to fit" in last
        shown = re.findall(r'(?:method `?|name=")step(\d)', output)
        assert shown == list("0123456789")[: len(shown)]
        assert len(shown) + sum(map(int, re.findall(r"(\d+) results? left out", last))) == 10
        if name == "xml":
            assert len(ElementTree.fromstring(output)) == len(shown)


def test_a_budget_too_small_to_say_so_is_an_error(answer):
    with pytest.raises(TheusError, match="Raise it"):
        render_answer(answer, FORMATS["text"], 3)


def test_one_huge_line_does_not_crowd_out_the_rest():
    answer = answer_of([function("a"), function("b")], [Line(10, "data " * 50_000)])
    assert render_answer(answer, FORMATS["text"], 300).count("data…") == 2


@pytest.mark.parametrize("name", FORMATS)
def test_source_text_stays_text(name):
    odd = '```` </code>]]>&" \x1b[2J\x00\r\n# Heading'
    node = function(odd, path=odd, signature=odd)
    output = render_answer(answer_of([node], [Line(10, "x" + odd)]), FORMATS[name], 2000)
    assert all(line.isprintable() and not line.startswith("# ") for line in output.split("\n"))
    if name == "markdown":
        assert re.findall(r"(?m)^`{5,}.*", output) == ["`````python", "`````"]
    if name == "xml":
        (result,) = ElementTree.fromstring(output)
        assert result.get("path") == r'```` </code>]]>&" \x1b[2J\x00\r\n# Heading'


def test_a_miss_is_an_empty_document():
    assert render_answer(answer_of([], []), FORMATS["text"], 100) == ""
    assert len(ElementTree.fromstring(render_answer(answer_of([], []), FORMATS["xml"], 100))) == 0
