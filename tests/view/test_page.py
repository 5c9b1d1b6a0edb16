"""The page in a real browser. One browser and one page serve the whole tour, to keep it quick."""

import os
import shutil
from itertools import combinations

import pytest

from theus import Project
from theus.view.page import page_of

# "required" fails the tests where there is no Chromium, and "firefox" runs them in that.
WANTED = os.environ.get("THEUS_TEST_BROWSER")
NAMES = ("chromium", "chromium-browser", "google-chrome")
if IN_FIREFOX := WANTED == "firefox":
    NAMES = ("firefox", "firefox-esr")
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
MARKUP = "</script><!-- <img src=x onerror=document.title=1> $data"
ODD_FILE = "shop/odd #&=+%.py" if os.name == "nt" else "shop/<img src=x onerror=alert(1)> #&=+%.py"
FILES = {
    "README.md": "# Shop\n\nA shop that sells things.\n",
    "shop/cart.py": (
        "import os\nfrom tax.rates import rate\n\n"
        "class Cart:\n    def total(self) -> int:\n"
        '        """Add up the prices."""\n        return rate() + int(os.environ["FEE"])\n\n'
        "def checkout(cart: Cart):\n    return cart.total()\n\n"
        "def unsure(thing):\n    return thing.total()\n"
    ),
    ODD_FILE: f'def odd(text="{MARKUP}"):\n    """{MARKUP}"""\n',
    "tax/rates.py": "def rate():\n    return 1\n",
    "tax/zones.py": "from tax.rates import rate\n"
    + "".join(f"def zone{n}():\n    return rate()\n" for n in range(45)),
    "tests/test_cart.py": "from shop.cart import Cart\ndef test_total():\n    Cart().total()\n",
}
BOXES = """() => explorer.canvas.cy.nodes(".box").map((box) => (
    {name: explorer.graph.name(box.data("node")), ...box.renderedBoundingBox()}))"""


@pytest.fixture
def page():
    if not (path := next(filter(None, map(shutil.which, NAMES)), None)):
        if WANTED:
            pytest.fail(f"No {NAMES[0]} is on PATH, and THEUS_TEST_BROWSER requires one.")
        pytest.skip("no Chromium or Chrome on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        size = {"width": 1200, "height": 700}
        if not IN_FIREFOX:
            browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
            context = browser.new_context(viewport=size, offline=True)
        else:
            # Mozilla's own build, through WebDriver BiDi.
            browser = playwright.firefox.launch(executable_path=path, channel="moz-firefox")
            context = browser.new_context(viewport=size)
        yield context.new_page()
        browser.close()


def test_a_tour_of_the_page(page, repo, tmp_path):
    project = Project(repo.write(FILES).root)
    project.remember("Totals are in cents.", about=["Cart.total"], scope="team")
    project.remember("The rate is flat <img src=x onerror=alert(1)>", about=["rate"], scope="team")
    repo.write({"tax/rates.py": "def rate():\n    return 2\n"})
    file = tmp_path / "page.html"
    file.write_bytes(page_of(project.atlas(private=False), project.root))
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())

    drills_down_from_the_parts(page)
    shows_a_card_and_filters(page)
    follows_keys_and_history(page)
    pages_through_a_crowd(page)
    keeps_markup_as_text(page)
    lists_stale_notes(page)
    fits_a_narrow_dark_window(page)
    assert complaints == []
    # Firefox reports no request for a file.
    expected = set() if IN_FIREFOX else {file.as_uri()}
    assert {url.partition("#")[0] for url in requests} == expected
    runs_no_other_script(page)


APPLICATION = {
    "app/models.py": (
        "from django.db import models\nfrom app.tax import rate\n\n"
        "class Cart(models.Model):\n    size = models.IntegerField()\n\n"
        "    def total(self):\n        return rate()\n"
    ),
    "app/tax.py": "def rate():\n    return 1\n",
    "app/views.py": (
        "from flask import Flask\nfrom app.models import Cart\napp = Flask(__name__)\n\n"
        '@app.get("/carts")\ndef price(cart: Cart):\n    return made().total()\n\n'
        "def made() -> Cart: ...\n\ndef bill():\n    return made().total()\n"
    ),
    "app/a_folder_with_a_long_name/and_another_inside_of_it/handlers.py": "".join(
        f"def handle_the_request_of_a_signed_in_customer_for_{what}(): ...\n"
        for what in ("invoices", "orders")
    ),
    "tests/test_views.py": (
        "import os\nfrom flask import Flask\nfrom app.tax import rate\napp = Flask(__name__)\n\n"
        '@app.get("/stub")\ndef stub():\n    return os.environ["STUBBED"]\n\n'
        "def test_rate():\n    rate()\n"
    ),
    "core/src/lib.rs": "#[cfg(test)]\nmod tests {\n#[test]\nfn adds() {}\n}\nfn add() {}\n",
}


def test_an_application_in_the_page(page, repo, tmp_path):
    project = Project(repo.write(APPLICATION).root)
    file = tmp_path / "page.html"
    file.write_bytes(page_of(project.atlas(private=True), project.root))
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.goto(f"{file.as_uri()}#id=symbol:app/models.py::Cart&view=neighbours")
    arrives(page, "Cart")
    assert page.is_visible("#private")
    assert {"bill", "rate"} <= drawn(page).keys()
    assert "bill" in listed(page, "Its members are used by")
    page.evaluate("location.hash = 'id=entity:table:app_cart'")
    arrives(page, "app_cart")
    assert "size" in listed(page, "Inside")
    assert {"bill", "made"} <= set(listed(page, "Used through its model"))

    keeps_filters_in_the_address(page)
    page.set_viewport_size({"width": 390, "height": 700})
    page.keyboard.press("/")
    page.keyboard.insert_text("signed")
    is_cut = "(all) => all.map((each) => each.scrollWidth > each.clientWidth)"
    assert page.eval_on_selector_all("#hits b, #hits small", is_cut) == [False] * 4
    page.fill("#search", "")
    page.keyboard.press("Escape")
    page.evaluate("location.hash = 'id=symbol:app/models.py::Cart'")
    arrives(page, "Cart")
    page.locator("#card .row:has(b:text-is('rate'))").click()
    arrives(page, "rate")
    assert page.locator("#canvas").bounding_box()["y"] >= 0 and page.is_visible("#private")
    assert errors == []


def keeps_filters_in_the_address(page):
    def found():
        labels = "(text) => explorer.search.find(text).hits.map((n) => explorer.graph.label[n])"
        names = ("test_rate", "adds", "GET /stub", "STUBBED", "GET /carts")
        return [name for name in names if name in page.evaluate(labels, name)]

    assert len(found()) == 5
    page.keyboard.press("f")
    box = "#filters label:has(span:text-is('test')) input"
    page.locator(box).dispatch_event("click")
    page.keyboard.press("Escape")
    assert found() == ["GET /carts"]
    search(page, "tax rate", "rate")
    assert page.url.endswith("#id=symbol:app/tax.py::rate&hide=test")
    page.reload()
    arrives(page, "rate")
    assert found() == ["GET /carts"] and "test_rate" not in drawn(page)
    page.keyboard.press("f")
    assert not page.is_checked(box)
    page.keyboard.press("Escape")
    page.evaluate("location.hash = 'supporting=off'")
    arrives(page, "repo")
    assert found() == ["GET /carts"] and page.is_checked(box)


def arrives(page, heading):
    page.locator("#card h1").get_by_text(heading, exact=True).wait_for()


def drawn(page):
    boxes = page.evaluate(BOXES)
    for a, b in combinations(boxes, 2):
        assert a["x2"] <= b["x1"] or b["x2"] <= a["x1"] or a["y2"] <= b["y1"] or b["y2"] <= a["y1"]
    return {box["name"]: box for box in boxes}


def click_box(page, name):
    box, canvas = drawn(page)[name], page.locator("#canvas").bounding_box()
    page.mouse.click(canvas["x"] + box["x1"] + 20, canvas["y"] + box["y1"] + 20)
    arrives(page, name)


def search(page, text, heading):
    page.keyboard.press("/")
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")
    arrives(page, heading)


def listed(page, heading):
    return page.locator(f"#card section:has(h2:text('{heading}')) .row b").all_inner_texts()


def drills_down_from_the_parts(page):
    arrives(page, "repo")
    assert not page.is_visible("#private")
    assert {"shop/", "tax/", "Tests"} <= drawn(page).keys()
    links = page.evaluate("""() => explorer.canvas.cy.edges().map((edge) => (
        [edge.source().data("text"), edge.target().data("text")]))""")
    assert ["shop/", "tax/"] in links and ["tax/", "shop/"] not in links
    assert page.inner_text(".totals div:has(dt:text-is('Notes')) dd") == "2"
    for name in ("shop/", "cart.py", "Cart", "Cart.total"):
        click_box(page, name)
    assert page.url.endswith("#id=symbol:shop/cart.py::Cart.total")


def shows_a_card_and_filters(page):
    card = page.inner_text("#card")
    for text in ("def total(self) -> int", "Add up the prices.", "shop/cart.py:5", "in cents"):
        assert text in card
    assert listed(page, "Callers") == ["checkout", "test_total"]
    assert (listed(page, "Callees"), listed(page, "Entities")) == (["rate"], ["FEE"])
    page.keyboard.press("f")

    def toggle(word):
        page.locator(f"#filters label:has(span:text-is('{word}')) input").dispatch_event("click")

    for word, name in (("Guesses", "unsure"), ("Entities", "FEE"), ("calls", "rate")):
        was_drawn = name in drawn(page)
        toggle(word)
        assert (name in drawn(page)) != was_drawn == (word != "Guesses")
    toggle("calls")
    page.keyboard.press("Escape")


def follows_keys_and_history(page):
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    arrives(page, "rate")
    page.click("#back")
    arrives(page, "Cart.total")
    page.click("#forward")
    arrives(page, "rate")
    assert page.is_disabled("#forward")


def pages_through_a_crowd(page):
    search(page, "zones.py", "zones.py")
    seen = set(first := drawn(page))
    while page.is_enabled("#next"):
        before = page.inner_text("#pager")
        page.keyboard.press("]")
        page.locator("#pager").filter(has_not_text=before.split()[0]).wait_for()
        seen |= drawn(page).keys()
    assert len(first) <= 18 and seen == {f"zone{n}" for n in range(45)}


def keeps_markup_as_text(page):
    search(page, "odd", "odd")
    page.reload()
    arrives(page, "odd")
    assert MARKUP in page.inner_text("#card pre") and MARKUP in page.inner_text("#card .doc")
    assert ODD_FILE in page.inner_text("#card .place") and not page.locator("img").count()
    page.evaluate("location.hash = 'id=<img src=x>'")
    assert "has no <img src=x>" in page.inner_text("#card .warning")


def lists_stale_notes(page):
    page.click("#stale")
    arrives(page, "1 stale note")
    assert page.inner_text(".note .doc") == "The rate is flat <img src=x onerror=alert(1)>"
    assert page.inner_text(".note b") == "changed" and not page.locator("img").count()


def fits_a_narrow_dark_window(page):
    # Firefox cannot be told which scheme the system prefers.
    if IN_FIREFOX:
        page.keyboard.press("t")
    else:
        page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 380, "height": 700})
    page.wait_for_selector("html.dark")
    search(page, "cart total", "Cart.total")
    assert all(box["x1"] >= 0 and box["x2"] <= 380 for box in drawn(page).values())
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def runs_no_other_script(page):
    page.evaluate("document.body.append(el('script', 'document.title = 1'))")
    assert page.title() == "Cart.total · repo · Theus"
