"""A server takes a second to start, so a test that starts one checks several things."""

import os
import re
from functools import partial
from pathlib import Path

import pytest

from tests.support import write_files
from theus import Project
from theus.cli.group import explain, run
from theus.mcp.roots import Projects
from theus.mcp.toolbox import Toolbox
from theus.text.tokens import estimate_tokens

AS_COMMANDS = [
    ("query", {"text": "tax on a sale"}, ["query", "tax on a sale"]),
    ("query", {"type": "class", "path": ["shop"]}, ["query", "--type=class", "--path=shop"]),
    ("context", {"text": "cart total"}, ["context", "cart total"]),
    ("show", {"name": "Cart.total", "depth": None}, ["show", "Cart.total"]),
    ("callers", {"name": "vat_rate", "depth": "2"}, ["callers", "vat_rate", "--depth=2"]),
    ("impact", {"name": "vat_rate"}, ["impact", "vat_rate"]),
    ("impact", {"name": ["vat_rate"], "tests": True}, ["impact", "vat_rate", "--tests"]),
    ("map", {}, ["map"]),
    ("show", {"name": "shop/cart.py:5-6"}, ["show", "shop/cart.py:5-6"]),
    ("callees", {"name": "Cart.total"}, ["callees", "Cart.total"]),
    ("path", {"start": "test_total", "goal": "vat_rate"}, ["path", "test_total", "vat_rate"]),
    ("usages", {"literal": "a sale"}, ["usages", "--literal", "a sale"]),
    ("why", {"name": "vat_rate"}, ["why", "vat_rate"]),
    ("check", {"find": "cycles"}, ["check", "--cycles"]),
    ("memory_search", {"text": "rounds"}, ["recall", "rounds"]),
]
BAD_CALLS = [
    ("callers", {"name": "save"}, "shop/order.py::Order.save"),
    ("query", {}, "There is no question"),
    ("query", {"txt": "tax"}, "Did you mean text?"),
    ("query", {"text": "tax", "type": "klass"}, "Use one of:"),
    ("query", {"text": "tax", "budget": 0}, "budget: Expected `int` >= 1"),
    ("query", {"text": "tax", "budget": 2}, "holds nothing"),
    ("memory_search", {"text": "x", "scope": "team", "budget": 3}, "holds nothing"),
    ("usages", {}, "either name or literal"),
    ("map", {"root": ".."}, "root must be within"),
    ("show", {}, "Missing the argument `name`"),
    ("impact", {}, "Give name, or diff"),
    ("impact", {"diff": "nowhere"}, "nowhere"),
    ("remember", {"text": "Lost", "about": "nothing_here"}, "Nothing in the index"),
    ("forget", {"id": "abc"}, "nothing was removed"),
    ("querry", {}, "Did you mean query?"),
]


@pytest.fixture(autouse=True)
def same_folder_afterwards(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def called(toolbox, tool, **arguments):
    return toolbox.call(tool, arguments, lambda *_: None)


def test_a_client_uses_every_tool_and_sees_an_edit(shop, connect, capfd):
    with connect(shop.root / "shop") as theus:
        hints = {name: tool.annotations for name, tool in theus.tools().items()}
        assert set(hints) == {
            *("query", "context", "show", "callers", "usages", "impact", "map"),
            *("callees", "path", "why", "check"),
            *("remember", "forget", "memory_search", "read_memory_file"),
        }
        assert [name for name in hints if not hints[name].read_only_hint] == ["remember", "forget"]
        assert [name for name in hints if hints[name].destructive_hint] == ["forget"]

        receipt = theus.ask("remember", text="Rounds half up", about="vat_rate", pin=True)
        [note] = [each.note for each in Project(shop.root).notes().results]
        assert receipt == f"Remembered {note.id}\nAbout shop/tax.py::vat_rate\n"
        assert (note.program, note.pinned, note.scope) == ("theus-mcp", True, "project")
        assert theus.ask("read_memory_file") == "memory/project/facts.md  project, 1 note\n"
        assert theus.ask("read_memory_file", path="facts.md") == Path(note.file).read_text()

        at_once = [theus.start(tool, **arguments) for tool, arguments, _ in AS_COMMANDS]
        for call, (_, _, command) in zip(at_once, AS_COMMANDS, strict=True):
            text = call.result(60).content[0].text
            assert run([*command, "--root", str(shop.root)]) == 0
            printed = capfd.readouterr()
            assert text == printed.out + "".join(f"Notice: {x}\n" for x in printed.err.splitlines())

        for tool, arguments, advice in BAD_CALLS:
            assert advice in theus.refusal(tool, **arguments)
        assert "Did you mean" in theus.ask("show", name="vat_rat")
        assert "Nothing matches" in theus.ask("query", text="zzzqqq", path="shop/tax.py")

        assert "refund" not in theus.ask("callers", name="vat_rate")
        shop.write({"tax.py": "from shop.tax import vat_rate\n\ndef refund():\n    vat_rate()\n"})
        assert "refund" in theus.ask("callers", name="vat_rate")
        assert "refund" in theus.ask("impact", diff="HEAD")
        # From the root, though the server was started beside shop/tax.py.
        assert "refund" in theus.ask("show", name="tax.py")

        assert theus.ask("forget", id=note.id) == f"Forgot {note.id}\n"
        assert theus.ask("memory_search") == "Notice: There are no notes.\n"


def test_guards(shop, connect, private_home, tmp_path, capfd):
    own = private_home / "theus"
    write_files(tmp_path, {"outside.md": "- OUTSIDE\n"})
    write_files(
        own,
        {
            "config.toml": '[mcp]\ndisabled_tools = ["forget", "remembr"]\n',
            "memory/facts.md": "- The test login is password = 'hunter2hunter2'\n",
            "memory/projects/0123456789abcdef/facts.md": "- OTHER PROJECT\n",
        },
    )
    shop.write({".theus/config.toml": '[mcp]\ndisabled_tools = ["query"]\n', "AGENTS.md": "Hi\n"})
    other = own / "memory/projects/0123456789abcdef/facts.md"
    (own / "memory/out.md").symlink_to(tmp_path / "outside.md")
    (own / "memory/other.md").symlink_to(other)
    (own / "memory/same.md").symlink_to(own / "memory/facts.md")
    (shop.root / ".theus/memory").mkdir()
    (shop.root / ".theus/memory/team.md").symlink_to(tmp_path / "outside.md")

    with connect(tmp_path, "--root", str(shop.root), mode="legacy") as theus:
        assert "query" in theus.tools() and "forget" not in theus.tools()
        assert "switched" in theus.refusal("forget", id="abc")
        for path in ("memory/facts.md", "memory/same.md", str(own / "memory/facts.md")):
            assert "hunter2hunter2" in theus.ask("read_memory_file", path=path)
        for path in (
            *("config.toml", "memory/../config.toml", own / "config.toml", ".theus/config.toml"),
            *("../outside.md", tmp_path / "outside.md", "shop/tax.py", "AGENTS.md", "a\0b"),
            *(other, other.relative_to(own), "memory/out.md", "other.md", ".theus/memory/team.md"),
        ):
            assert "memory folders" in theus.refusal("read_memory_file", path=str(path))
        assert "memory/out.md is left out" in theus.ask("read_memory_file")
    told = capfd.readouterr().err
    assert "no tool 'remembr'. Did you mean remember?" in told
    assert "only your own file can set it" in told


def test_no_private_shows_and_removes_no_private_note(shop):
    project = Project(shop.root)
    note = project.remember("CONFIDENTIAL tax deal", about=["vat_rate"], pinned=True).note
    ask = partial(called, Toolbox(Projects(project.root), private=False, explain=explain))
    assert "Commit it" in ask("remember", text="`vat_rate` rounds up", scope="team").text
    answers = [ask(tool, **arguments) for tool, arguments, _ in AS_COMMANDS]
    answers += [ask(tool, name=note.id) for tool in ("show", "callers", "impact")]
    answers += [ask("impact", name=note.id, tests=True), ask("read_memory_file")]
    said = "".join(text for text, _ in answers)
    assert not any(is_error for _, is_error in answers)
    assert "rounds up" in said and "CONFIDENTIAL" not in said and "memory/project" not in said
    assert "not a note file" in ask("read_memory_file", path=note.file).text
    assert "No note has" in ask("forget", id=note.id).text
    assert project.note(note.id)


def test_an_answer_and_its_notices_share_the_budget(shop):
    shop.write({".theus/config.toml": "[index]\nsize = 1\n"})
    Project(shop.root).remember("It rounds. " * 60, about=["vat_rate"])
    toolbox = Toolbox(Projects(str(shop.root.resolve())), private=True, explain=explain)
    for tool, arguments, _ in AS_COMMANDS:
        for budget in (120, 250):
            text, is_error = called(toolbox, tool, **arguments, budget=budget)
            assert not is_error and estimate_tokens(text) <= budget, text
            assert "unknown setting" in text or "left out.\n" in text


def test_a_long_file_is_read_in_pages_however_it_was_saved(repo):
    lines = [f"- Café number {number}\n" for number in range(40)]
    saved = "".join(lines).replace("\n", "\r", 5).replace("\n", "\r\n").rstrip().encode("utf-16")
    write_files(os.environ["THEUS_CONFIG_DIR"], {"memory/facts.md": saved})
    toolbox = Toolbox(Projects(str(repo.root)), private=True, explain=explain)
    read = []
    while len(read) < len(lines):
        text, _ = called(
            toolbox, "read_memory_file", path="facts.md", line=len(read) + 1, budget=90
        )
        assert estimate_tokens(text) <= 90 and text.startswith("- ")
        read += [line for line in text.splitlines(True) if line.startswith("- ")]
        assert len(read) == len(lines) or f"line={len(read) + 1} " in text
    assert read == lines


def test_a_cut_answer_says_how_to_get_the_rest(repo):
    callers = "".join(f"def caller{n}():\n    rate()\n" for n in range(60))
    repo.write({"a.py": f"def rate(): ...\n{callers}", "b.bin": b"\0\0\1" * 99})
    toolbox = Toolbox(Projects(str(repo.root.resolve())), private=True, explain=explain)
    for tool in ("callers", "usages", "show", "impact"):
        cut = called(toolbox, tool, name="rate", budget=200).text
        (enough,) = re.findall(r"raise budget to (\d+)", cut)
        assert "Cut to fit" not in called(toolbox, tool, name="rate", budget=enough).text
    assert "raise budget or" in called(toolbox, "map", budget=200).text
    assert called(toolbox, "check", find="skipped").text == "b.bin: binary\n"
    assert "skipped (binary)" in called(toolbox, "show", name="b.bin:1-3").text
    ends = [called(toolbox, "show", name=f"a.py:118-{last}").text for last in ("", 121)]
    assert ends[0] == ends[1] and "caller59" in ends[0]
