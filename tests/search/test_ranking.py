import random
import shutil
from contextlib import ExitStack

import pytest

from tests.support import write_files
from theus import Project
from theus.errors import TheusError

SHOP = {
    "shop/__init__.py": "",
    "shop/shelf.py": "class Shelf:\n    def restock(self):\n        return 1\n",
    "shop/depot.py": "class Depot:\n    def restock(self):\n        return 2\n",
    "shop/pages.py": "def render_template(name):\n    return name\n\n"
    "def load_config():\n    return {}\n",
    "shop/views.py": "from shop.pages import render_template\n\ndef home():\n"
    "    render_template('a')\n    render_template('b')\n    return render_template('c')\n",
    "shop/post.py": "from shop.rates import zone_table\n\ndef quote(parcel):\n"
    '    """Work out what shipping costs."""\n    size = parcel.size\n'
    "    fragile_surcharge = 4\n    return zone_table() + size\n\n"
    'def fee():\n    """根据包裹重量计算运费"""\n',
    "shop/rates.py": "def zone_table():\n    return 3\n\ndef unrelated():\n    return 0\n",
    "shop/mail.py": 'def greet():\n    """Send the welcome letter."""\n',
    "shop/old/rates.py": "# shop rates\n",
    "tests/test_mail.py": 'def test_greet():\n    """Send the welcome letter."""\n',
    "examples/mail.py": 'def greet():\n    """Send the welcome letter."""\n',
    "web/[id]/page.ts": "export function greet() {}\nexport class Wall {}\n"
    "export function wall() {}\n",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    write_files(root, SHOP)
    project = Project(root)
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            home = tmp_path_factory.mktemp("home")
            for name in ("HOME", "USERPROFILE", "THEUS_CONFIG_DIR"):
                patch.setenv(name, str(home))
            stack.enter_context(project.snapshot())
        yield project


def ids(answer):
    return [hit.node.id for hit in answer.results]


def test_each_way_of_asking_finds_the_definition_first(shop):
    render = "symbol:shop/pages.py::render_template"
    expected = {
        "render_template": render,
        "RenderTemplate": render,
        "rendertemplate": render,
        "rendr_templat": render,
        "rendrtemplate": render,
        "templ": render,
        "tempalte rendering": render,
        "what's render_template()?": render,
        "Shelf::restock": "symbol:shop/shelf.py::Shelf.restock",
        "Depot#restock": "symbol:shop/depot.py::Depot.restock",
        "Depot.restock AND (": "symbol:shop/depot.py::Depot.restock",
        "shop.mail.greet": "symbol:shop/mail.py::greet",
        "Wall": "symbol:web/[id]/page.ts::Wall",
        "wall": "symbol:web/[id]/page.ts::wall",
        "shop/rates.py": "file:shop/rates.py",
        "C:\\src\\shop\\mail.py": "file:shop/mail.py",
        "how much does it cost to ship": "symbol:shop/post.py::quote",
        "configuration": "symbol:shop/pages.py::load_config",
        "运费是怎么计算的？": "symbol:shop/post.py::fee",
    }
    assert {text: "".join(ids(shop.query(text))[:1]) for text in expected} == expected


def test_a_respelling_is_told(shop):
    assert 'Read "rendr_templat" as "render_template".' in shop.query("rendr_templat").notices


def test_a_real_miss_finds_nothing(shop):
    for text in ("kubernetes", "zzqx_vvbk", "frobnicate_template", "how is the xylophone tuned"):
        answer = shop.query(text)
        assert (answer.results, answer.subgraph.nodes) == ([], []), text
    assert shop.query("kubernetes").notices == ["Not in the index: kubernetes."]


def test_any_text_is_a_query(shop):
    rng = random.Random(0)
    bits = [*"\"'`()[]*?:.\\/#%_- \n\0é运😀\u0301", "::", "->", "the", "Shelf", "restock", "OR"]
    texts = ["".join(rng.choices(bits, k=rng.randrange(12))) for _ in range(300)]
    for text in [*texts, "", "how is the", "a" * 200_000, "a." * 50_000, "aB" * 20_000, "\udc80"]:
        scores = [hit.score for hit in shop.query(text).results]
        assert scores == sorted(scores, reverse=True)


def test_the_end_of_a_very_long_query_is_read(shop):
    answer = shop.query("lorem ipsum " * 20_000 + "zone_table()")
    assert ids(answer)[0] == "symbol:shop/rates.py::zone_table"
    assert any("long" in notice for notice in answer.notices)


def test_tests_and_examples_come_later_unless_asked_for(shop):
    assert shop.query("welcome letter").results[0].node.path == "shop/mail.py"
    assert shop.query("welcome letter test").results[0].node.path == "tests/test_mail.py"
    assert shop.query("welcome letter example").results[0].node.path == "examples/mail.py"


def test_a_hit_has_the_lines_that_answer_and_parts_that_add_up(shop):
    answer = shop.query("surcharge for fragile things")
    assert [(line.number, line.text) for line in answer.results[0].lines] == [
        (6, "    fragile_surcharge = 4")
    ]
    for hit in shop.query("welcome letter").results:
        assert sum(hit.parts.values()) == pytest.approx(hit.score, abs=1e-3)


def test_what_a_match_calls_is_reached_by_its_edge(shop):
    hits = {hit.node.label: hit for hit in shop.query("fragile surcharge").results}
    assert hits["zone_table"].via.source == "symbol:shop/post.py::quote"
    assert hits["zone_table"].score < hits["quote"].score
    assert "unrelated" not in hits


def test_the_subgraph_grows_with_depth(shop):
    def labels(depth):
        subgraph = shop.query("quote", limit=1, depth=depth).subgraph
        ends = {end for edge in subgraph.edges for end in (edge.source, edge.target)}
        assert ends == ({node.id for node in subgraph.nodes} if depth else set())
        return {node.label for node in subgraph.nodes}

    assert labels(0) == {"quote"}
    assert labels(1) == {"quote", "zone_table", "post.py"}
    assert labels(2) >= {"rates.py", "fee"}


def test_the_subgraph_is_bounded_around_a_hub(repo):
    users = "".join(f"def user_{number}():\n    hub()\n" for number in range(200))
    repo.write({"a.py": f"def hub():\n    pass\n{users}"})
    assert 2 < len(Project(repo.root).query("hub", limit=1).subgraph.nodes) < 15


def test_filters(shop):
    def paths(**filters):
        return {hit.node.path for hit in shop.query("greet", **filters).results}

    assert paths(languages=["TypeScript"]) == paths(paths=["*.ts"]) == {"web/[id]/page.ts"}
    assert paths(paths=["web/[id]/*"]) == paths(paths=["web/**/page.*"]) == {"web/[id]/page.ts"}
    assert paths(paths=["./shop/", "examples"]) == {"shop/mail.py", "examples/mail.py"}
    assert shop.query("greet", paths=["nowhere"]).notices == [
        "Nothing in the index passes the filters."
    ]
    assert [hit.node.label for hit in shop.query("", types=["class"]).results] == [
        "Depot",
        "Shelf",
        "Wall",
    ]
    with pytest.raises(TheusError, match="class"):
        shop.query("greet", types=["klass"])


def test_an_empty_repository_has_no_answer(repo):
    assert Project(repo.root).query("anything_at_all").results == []


def test_updates_rank_as_a_rebuild_does(repo, tmp_path):
    rng = random.Random(1)
    project = Project(repo.write(SHOP).root)
    for number in range(4):
        project.index()
        repo.write({f"shop/copy_{number % 3}.py": rng.choice(list(SHOP.values())[:-1])})
    (repo.root / "shop/depot.py").unlink()
    fresh = Project(shutil.copytree(repo.root, tmp_path / "fresh"))
    for text in ("restock", "welcome letter", "rendr_templat", "shipping costs", "return"):
        updated, rebuilt = project.query(text, limit=5), fresh.query(text, limit=5)
        assert updated.results
        assert (updated.results, updated.subgraph) == (rebuilt.results, rebuilt.subgraph)


def first_paths(repo, files, text):
    hits = Project(repo.write(files).root).query(text).results
    return list(dict.fromkeys(hit.node.path for hit in hits))


CART = "export function addItem(cart) {\n  return cart\n}\n"
FLUSH = "int flush_queue(int size) {\n  return size;\n}\n"


@pytest.mark.parametrize(
    ("source", "stand_in", "text", "stand_in_text"),
    [
        ("src/shop/cart.ts", "shop/cart.js", CART, CART),
        ("pkg/src/cart.ts", "pkg/lib/cart.js", CART, CART),
        ("api/v10/cart.ts", "api/v9/cart.ts", CART, CART),
        ("api/cart.ts", "api/v1/cart.ts", CART, CART),
        ("api/new/cart.ts", "api/legacy/cart.ts", CART, CART),
        ("queue.c", "queue.h", FLUSH, "int flush_queue(int size);\n"),
        ("include/queue.hpp", "single_include/queue.hpp", FLUSH, FLUSH),
    ],
)
def test_a_source_outranks_what_stands_in_for_it(repo, source, stand_in, text, stand_in_text):
    project = Project(repo.write({source: text, stand_in: stand_in_text}).root)
    hits = project.query("addItem" if text == CART else "flush_queue").results
    assert hits[0].node.path == source
    assert "role" not in hits[0].parts
    assert all(hit.parts["role"] < 0 for hit in hits if hit.node.path == stand_in)


def test_an_old_version_comes_first_when_asked_for(repo):
    files = {"api/v2/cart.ts": CART, "api/v1/cart.ts": CART}
    assert first_paths(repo, files, "add item in v1")[0] == "api/v1/cart.ts"


STEPS = ("alpha", "bravo", "delta", "gamma")


@pytest.mark.parametrize("innermost", [STEPS[0], STEPS[-1]])
@pytest.mark.parametrize(
    ("frame", "direction"),
    [
        ('  File "/srv/app/{0}.py", line 2, in run_{0}\n    go()\n', -1),
        ("    at run_{0} (/srv/app/{0}.py:2:5)\n", 1),
    ],
)
def test_the_innermost_frame_counts_most(repo, frame, direction, innermost):
    files = {f"app/{step}.py": f"def run_{step}():\n    go()\n" for step in STEPS}
    outwards = STEPS if innermost == STEPS[0] else STEPS[::-1]
    trace = "".join(map(frame.format, outwards[::direction]))
    report = f"It crashed\nThis is all that we saw when it went down late last night:\n{trace}"
    assert first_paths(repo, files, report) == [f"app/{step}.py" for step in outwards]


@pytest.mark.parametrize("tested", ["left", "right"])
def test_a_matching_test_votes_for_the_code_that_it_calls(repo, tested):
    files = {f"{side}.py": "def settle(invoice):\n    return 1\n" for side in ("left", "right")}
    files["tests/test_late.py"] = (
        f"from {tested} import settle\n\ndef test_overdue_invoice():\n    settle(1)\n"
    )
    hits = Project(repo.write(files).root).query("overdue invoice").results
    best = next(hit for hit in hits if not hit.node.path.startswith("tests/"))
    assert best.node.id == f"symbol:{tested}.py::settle"
    assert best.via.source == "symbol:tests/test_late.py::test_overdue_invoice"


def test_vectors_match_words_that_a_name_runs_together(repo):
    body = '    """Pick a worker."""\n'
    files = {"a.py": f"def loadbalancer():\n{body}", "b.py": f"def quickchoice():\n{body}"}
    assert first_paths(repo, files, "worker balancer pick")[0] == "a.py"
    assert first_paths(repo, files, "worker choice pick")[0] == "b.py"


def test_a_file_of_notes_is_no_result_beside_its_note(repo):
    project = Project(repo.write(SHOP).root)
    project.remember("Pallets are counted in the notes at midnight.")
    kinds = [hit.node.kind for hit in project.query("notes on pallets at midnight").results]
    assert kinds == ["note"]


def test_a_kind_that_the_index_lacks_says_what_is_not_seen(shop):
    (notice,) = shop.query("", types=["route"]).notices
    assert notice.startswith("The index has no routes. Those of a framework")


def test_a_word_that_only_tells_the_story_does_not_name_code(repo):
    files = {
        "hooks.py": "def after(step):\n    return step\n\ndef always(step):\n    return step\n",
        "billing.py": "def settle(account):\n    return account.invoice\n",
    }
    report = "after I close the window and come back, it always shows me the same invoice again"
    assert first_paths(repo, files, report)[0] == "billing.py"
    assert first_paths(repo, files, "after always")[0] == "hooks.py"


def test_a_manual_page_ranks_as_a_document(repo):
    project = Project(repo.write({"tool.1": ".SH OPTIONS\nresize the pane\n"}).root)
    assert project.query("resize pane").results[0].parts["role"] < 0


def test_a_command_called_test_is_main_code(repo):
    code = "def launch():\n    return 1\n"
    project = Project(repo.write({"commands/test.py": code, "src/tests.rs": "fn launch() {}"}).root)
    assert {hit.node.path: "role" in hit.parts for hit in project.query("launch").results} == {
        "commands/test.py": False,
        "src/tests.rs": True,
    }
