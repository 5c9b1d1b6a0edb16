"""The shell without a terminal, how it reads a line, and the names that it completes."""

import io
import os
import sys
from pathlib import Path

import pytest

from theus import Project
from theus.cli.shell.parsing import parse
from theus.config.folders import store_folder
from theus.memory.places import Places
from theus.memory.sessions.records import Turn


@pytest.fixture
def shell(theus, monkeypatch):
    def run(*lines, data=None, options=()):
        data = data or "\n".join(lines).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        return theus("shell", *options)

    return run


def folder_of(shop):
    return Path(Places(Project(shop.root).root).project_folder)


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("remember that it's \"net\",  not 'gross'", ["--", "it's \"net\",  not 'gross'"]),
        ("Remember: when it fails, retry", ["--", "when it fails, retry"]),
        ("REMEMBER this: a", ["--", "a"]),
        ("remember to run df -h", ["--", "run df -h"]),
        ("remember that --force is banned --pin", ["--pin", "--", "--force is banned"]),
        ("remember thatch burns", ["--", "thatch burns"]),
        (
            r"/remember --pin C:\new isn't --scope=team",
            ["--pin", "--scope=team", "--", r"C:\new isn't"],
        ),
        ('/remember "a" --about "GET /b"', ["--about", "GET /b", "--", '"a"']),
        ("/remember use --pin to pin", ["--", "use --pin to pin"]),
        ("/remember -- never use --pin", ["--", "never use --pin"]),
        ('theus remember "a b" --pin', ["a b", "--pin"]),
    ],
)
def test_a_note_is_taken_as_typed(line, arguments):
    assert parse(line) == ("remember", arguments)


@pytest.mark.parametrize(
    "line",
    [
        *("remember_me", "remembered users", "remember", "remember me cookie", "remember::token"),
        *("remember that bug?", "remember how carts are saved", "/carts/{id}", "--pin it's"),
    ],
)
def test_other_lines_are_queries(line):
    assert parse(line) == ("query", ["--", line])


def test_no_error_or_miss_ends_it(shell):
    code, output, errors = shell(
        *("/shwo x", "/show", "/show nothing_here", "zzqxjk", "/remember -", "/query --batch"),
        *("/status --root .", "/remember --abuot x y", "remember that", "/forget 0", "/memory"),
        *("", "/callers vat_rate", "/quit", "/status"),
    )
    assert code == 0
    assert "shop/cart.py:3" in output and "Store" not in output
    assert "Did you mean /show?" in errors and "See '/show --help'" in errors
    assert "Nothing matches" in errors and errors.count("Error: ") == 9
    assert "bug" not in errors and "\x1b" not in output + errors and "theus>" not in errors


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lines_as_windows_saves_them(shell, encoding):
    assert shell(data="/show total\r\n/help".encode(encoding)) == shell("/show total", "/help")


def test_every_command_works_on_the_named_root(shell, shop, tmp_path, monkeypatch):
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    lines = ("/remember It's rounded --about vat_rate --pin --scope team", "/memory list")
    _, output, _ = shell(*lines, options=("--root", str(shop.root)))
    (memory,) = Project(shop.root).notes().results
    note = memory.note
    assert (note.text, note.pinned, note.scope) == ("It's rounded", True, "team")
    assert note.anchors[0].subject == "symbol:shop/tax.py::vat_rate"
    assert output.startswith(f"Remembered: It's rounded\nUndo with /forget {note.id}\n{note.id}")
    assert not folder_of(shop).joinpath("log.md").exists()


def test_it_leaves_open_a_session_that_it_joined(shell, shop):
    project = Project(shop.root)
    project.add_turns([Turn("user", "Let us look at the totals")], program="test")
    _, _, errors = shell("/query vat_rate --path shop/cart.py --type symbol")
    assert "theus session end" in errors
    assert [(turn.role, turn.content) for turn in project.history().turns[1:3]] == [
        ("user", "vat_rate"),
        ("assistant", "Found total (shop/cart.py:3)."),
    ]


def test_a_failure_to_record_is_told_once_and_loses_no_answer(shell, shop):
    folder_of(shop).mkdir(parents=True)
    folder_of(shop).joinpath("sessions").write_text("in the way")
    code, output, errors = shell("vat_rate", "total")
    assert code == 0 and "function vat_rate" in output and "function total" in output
    assert errors.count("not being recorded") == 1


def test_names_come_from_the_index_as_it_stands(shop):
    cart = "import os\nclass Cart:\n    def total(self): return os.environ['CART_URL']\n"
    project = Project(shop.write({"shop/basket.py": cart, "a.md": "# Cartography\n"}).root)
    assert project.names("") == [] and not os.path.exists(store_folder(project.root))
    project.remember("Carts expire")
    project.index()
    assert project.names("Car") == ["Cart"]
    assert project.names("cAr") == ["CART_URL", "Cart", "cart.py"]
    assert project.names("Cart.") == ["Cart.total"]
    assert project.names("sh") == ["shop/"]
    assert project.names("shop/", limit=2) == ["shop/basket.py", "shop/cart.py"]
    assert project.names("shop/basket.py::Cart.") == ["shop/basket.py::Cart.total"]
    assert project.names("%") == project.names("\udcff.") == project.names("\0::") == []
    shop.write({"shop/tax.py": "def vat_band(): ...\n"})
    assert project.names("vat") == ["vat_rate"]
    project.index()
    assert project.names("vat") == ["vat_band"]
    for cache in Path(store_folder(project.root)).glob("*.db"):
        cache.write_bytes(b"damaged" * 99)
    assert project.names("vat") == []
