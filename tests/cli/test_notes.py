import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support import Repo
from theus import Project
from theus.text.tokens import estimate_tokens

ROUNDING = '''def round_price(cents, step):
    """Round half up to a whole step."""
    whole, rest = divmod(cents, step)
    return (whole + (rest * 2 >= step)) * step
'''


@pytest.fixture
def remember(theus, shop):
    shop.write({"shop/money.py": ROUNDING})

    def add(*arguments):
        code, output, errors = theus("remember", *arguments)
        assert code == 0, errors
        return output.strip()

    return add


@pytest.fixture
def results(theus):
    return lambda *arguments: json.loads(theus(*arguments, "--format", "json")[1])["results"]


def texts(results):
    return [result["text"] for result in results]


def files_with(folder, words):
    return [p for p in Path(folder).rglob("*") if p.is_file() and words in p.read_bytes()]


def test_a_plain_note_needs_no_index(shop, private_home):
    done = shop.run("remember", "-", stdin="In cents\r\n", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded and not loaded & {"numpy", "tree_sitter", "rich"}
    assert not (private_home / "theus/knowledge").exists()
    (note,) = shop.json("recall")["results"]
    assert (note["note_id"], note["text"]) == (done.stdout.strip(), "In cents")
    assert note["program"] == "theus"


@pytest.mark.parametrize("how", [["Half up", "--about", "round_price"], ["`round_price`: half up"]])
def test_a_note_follows_its_code_and_says_when_it_changes(theus, shop, remember, results, how):
    note = remember(*how)
    moved = ROUNDING.replace("round_price", "to_step")
    shop.write({"shop/money.py": "", "shop/steps.py": moved})
    assert f"\n  note {note} (moved with its code, " in theus("query", "to_step")[1]
    assert theus("memory", "check")[0] == 0
    assert theus("memory", "confirm", "--moved")[0] == 0
    assert results("query", "to_step")[0]["notes"][0]["state"] == "fresh"

    shop.write({"shop/steps.py": moved.replace(">=", ">")})
    assert "stale: its code has changed" in theus("query", "to_step")[1]
    code, output, _ = theus("memory", "check")
    assert code == 1 and "  shop/steps.py::to_step (changed)\n" in output
    assert theus("memory", "confirm", f"memory:{note}")[0] == 0
    assert theus("memory", "check")[0] == 0

    shop.write({"shop/steps.py": ""})
    assert [each["state"] for each in results("memory", "check")] == ["orphaned"]
    assert theus("memory", "confirm", note, "--about", "vat_rate")[0] == 0
    assert "shop/tax.py::vat_rate (fresh)" in theus("memory", "show", note)[1]


def test_an_ambiguous_name_is_never_picked(theus, shop, results):
    shop.write({"shop/order.py": "def total(): ...\n"})
    code, _, errors = theus("remember", "x", "--about", "total")
    assert code == 2 and "shop/order.py::total" in errors
    code, _, errors = theus("remember", "Cache `total`")
    assert code == 0 and "`total` has 2 meanings" in errors and "`cart.total`" in errors
    assert [each["anchors"] for each in results("memory", "list")] == [[]]
    assert "About shop/cart.py::total" in theus("remember", "Cache `cart.total`")[2]


def test_a_replacement_takes_the_scope_pin_and_subjects(remember, results):
    old = remember("Half down", "--about", "round_price", "--pin", "--scope", "team")
    remember("Half up", "--replaces", old)
    (note,) = results("recall")
    assert (note["text"], note["scope"], note["pinned"]) == ("Half up", "team", True)
    assert note["anchors"][0]["subject"] == "symbol:shop/money.py::round_price"


def test_recall_is_ordered_and_bounded(theus, shop, remember, results):
    remember("No deploys on Friday", "--pin")
    remember("Set by law", "--about", "vat_rate")
    remember("Refunds take a week")
    assert texts(results("recall")) == ["No deploys on Friday", "Refunds take a week", "Set by law"]
    assert texts(results("recall", "vat_rate")) == ["No deploys on Friday", "Set by law"]
    assert len(ElementTree.fromstring(theus("recall", "--format", "xml")[1])) == 3
    shop.write({".theus/config.toml": "[memory]\nrecall_limit = 2\nrecall_tokens = 70\n"})
    _, output, errors = theus("recall")
    assert estimate_tokens(output) <= 70 and "Showing 2 of 3" in errors
    assert len(results("recall", "--limit", "3")) == 3


@pytest.mark.parametrize(
    "command", ["query vat_rate", "query --type memory", "recall", "memory list", "memory export"]
)
def test_no_private_leaves_only_what_the_repository_holds(theus, remember, command):
    remember("Walrus", "--about", "vat_rate")
    remember("Walrus again, on `vat_rate`", "--scope", "global")
    remember("Heron", "--about", "vat_rate", "--scope", "team")
    for name in ("text", "json"):
        assert "Walrus" in theus(*command.split(), "--format", name)[1]
        code, output, errors = theus(*command.split(), "--format", name, "--no-private")
        assert code == 0 and "Heron" in output and "Walrus" not in output + errors


def test_forget_reaches_every_index_and_purge_the_snapshots(theus, remember, private_home):
    note, home = remember("Walrus tusks", "--scope", "global"), private_home / "theus"
    Project(Repo(private_home / "other").write({"a.py": "x = 1\n"}).root).index()
    theus("index")
    assert [p.name for p in files_with(home, b"Walrus")].count("graph.json") == 2
    assert theus("forget", note)[:2] == (0, f"Forgot {note}\n")
    assert not files_with(home / "knowledge", note.encode())
    assert all("snapshots" in path.parts for path in files_with(home, b"Walrus"))
    assert theus("memory", "restore")[0] == 0
    assert "Walrus tusks" in theus("query", "walrus")[1]
    assert theus("forget", note, "--purge")[0] == 0
    assert not files_with(home, b"Walrus") + files_with(home, b"walrus")


def test_prune_previews_and_spares_pinned_notes(theus, shop, remember, results):
    remember("Gone", "--about", "round_price")
    remember("Pinned", "--about", "round_price", "--pin")
    remember("Edited", "--about", "vat_rate")
    shop.write({"shop/money.py": "", "shop/tax.py": "def vat_rate():\n    return 0.3\n"})
    assert texts(results("memory", "prune")) == ["Gone"]
    assert texts(results("memory", "prune", "--changed")) == ["Edited", "Gone"]
    assert len(results("memory", "list")) == 3
    assert theus("memory", "prune", "--yes")[0] == 0
    assert texts(results("memory", "list")) == ["Pinned", "Edited"]


def test_notes_travel_as_json_lines(theus, shop, results):
    shop.write({"in.jsonl": '{"id":"a","text":"Two\\nlines","pinned":true}\n'.encode("utf-16")})
    assert theus("memory", "import", "in.jsonl")[1].startswith("Added 1,")
    assert json.loads(theus("memory", "export")[1])["text"] == "Two\nlines"
    assert theus("memory", "export", "out.jsonl")[:2] == (0, "")
    assert theus("memory", "import", "out.jsonl")[1].endswith("1 unchanged.\n")
    shop.write({"bad.jsonl": '{"text":"fine"}\nnope\n'})
    code, _, errors = theus("memory", "import", "bad.jsonl")
    assert code == 2 and "line 2" in errors and len(results("memory", "list")) == 1


def test_a_moved_checkout_gets_its_notes_back(theus, shop, results):
    old = Repo(shop.root.parent / "old").write({"a.py": "x = 1\n"}).root
    theus("remember", "Kept", "--about", "a.py", "--root", str(old))
    new = str(old.rename(old.with_name("new")))
    assert f"{old} (gone)" in theus("projects")[1]
    assert len(results("projects", "free", "--dry-run")) == len(results("projects", "free")) == 1
    assert [(p["store"], p["notes"]) for p in results("projects")] == [(None, 1)]
    assert theus("projects", "carry", str(old), "--root", new)[1].startswith("Carried 1 note ")
    assert texts(results("memory", "--root", new, "list")) == ["Kept"]


def test_sixteen_processes_at_once_lose_and_double_nothing(shop, results):
    command = [sys.executable, "-P", "-m", "theus", "remember"]
    processes = [
        subprocess.Popen([*command, f"Note {n}"], cwd=shop.root, stdout=subprocess.PIPE, text=True)
        for n in range(16)
    ]
    printed = [(p.communicate()[0].strip(), f"Note {n}") for n, p in enumerate(processes)]
    assert [process.returncode for process in processes] == [0] * 16
    assert sorted((n["note_id"], n["text"]) for n in results("memory", "list")) == sorted(printed)


@pytest.mark.parametrize(
    "command",
    [
        *("recall", "recall tax", "memory list", "memory check", "memory prune", "memory export"),
        *("memory restore --list", "memory confirm --moved", "projects", "projects free"),
    ],
)
def test_an_empty_listing_exits_0(theus, results, command):
    assert theus(*command.split())[:2] == (0, "")
    assert results(*command.split()) == []


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("remember", "no note"),
        ("remember x --about vat_rat", "Did you mean"),
        ("remember x --replaces nope", "No note has the id"),
        ("remember x --scope vault", "'team'"),
        ("forget nope", "No note has the id"),
        ("recall --limit 0", "--limit"),
        ("memory", "theus memory edit FILE"),
        ("memory edit nope", "rules"),
        ("memory show nope", "No note has the id"),
        ("memory confirm", "--moved"),
        ("memory restore", "no snapshot"),
        ("memory import gone.jsonl", "Cannot read gone.jsonl"),
        ("memory export no/folder.jsonl", "Cannot write"),
        ("projects carry nowhere", "No notes are kept"),
    ],
)
def test_an_error_is_short_and_exits_2(theus, command, cause):
    code, output, errors = theus(*command.split())
    assert (code, output) == (2, "")
    assert errors.startswith("Error: ") and cause in errors
    assert len(errors.splitlines()) <= 2


def test_a_filter_without_text_lists_what_passes(theus, results):
    assert [each["label"] for each in results("query", "--type", "function")] == [
        "total",
        "vat_rate",
    ]
    assert theus("query", "--type", "class")[0] == 1


def test_a_global_note_can_be_written_from_the_home_folder(theus, monkeypatch, private_home):
    monkeypatch.chdir(private_home)
    assert theus("remember", "Tabs", "--scope", "global")[0] == 0
    assert theus("remember", "Tabs")[0] == 2


def test_confirm_anchors_a_note_typed_by_hand(theus, shop, results):
    shop.write({".theus/memory/facts.md": "* `vat_rate` is set by law\n"})
    (typed,) = results("memory", "list")
    (confirmed,) = results("memory", "confirm", typed["note_id"])
    assert (typed["anchors"], confirmed["id"]) == ([], typed["id"])
    assert confirmed["anchors"][0]["subject"] == "symbol:shop/tax.py::vat_rate"


def test_a_note_may_start_with_a_dash(theus, results):
    assert "after ' -- '" in theus("remember", "--force is banned")[2]
    assert theus("remember", "--", "--force is banned")[0] == 0
    assert texts(results("recall")) == ["--force is banned"]


@pytest.mark.skipif(os.name == "nt", reason="needs file modes")
def test_a_backup_is_private_even_in_place_of_an_open_file(theus, tmp_path):
    backup = tmp_path / "notes.jsonl"
    backup.touch()
    backup.chmod(0o644)
    theus("remember", "Prices are in cents")
    assert theus("memory", "export", str(backup))[0] == 0
    assert "cents" in backup.read_text() and backup.stat().st_mode & 0o777 == 0o600
