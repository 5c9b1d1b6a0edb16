"""Notes follow their code, and never pass to other code."""

import shutil

from tests.indexing.noted import fates, remember, search
from tests.support import Repo
from theus.indexing import anchors
from theus.memory.note_store import NoteStore
from theus.memory.notes import Anchor

SIGN = """def sign_cookie(value, secret, salt='cookie'):
    digest = hmac.new(secret + salt, value.encode(), 'sha256')
    stamp = int(time.time()) // WINDOW
    parts = [value, str(stamp), digest.hexdigest()]
    return '.'.join(parts)
"""
OTHER = "def ping():\n    pass\n"


def test_a_note_comes_with_its_renamed_and_moved_function_in_a_fresh_clone(repo, tmp_path):
    repo.write({"app/sessions.py": SIGN + OTHER})
    note = remember(repo, "Rotate the salt yearly.", "sign_cookie", scope="team")
    repo.write({"app/sessions.py": OTHER, "app/seal.py": SIGN.replace("sign_cookie", "seal")})
    note_file = next((repo.root / ".theus/memory").iterdir())
    before = note_file.read_bytes()
    for checkout in repo, Repo(shutil.copytree(repo.root, tmp_path / "clone")):
        best = search(checkout, "seal", types=["symbol"]).results[0]
        assert best.node.id == "symbol:app/seal.py::seal"
        assert [(each.id, each.state) for each in best.notes] == [(f"memory:{note}", "moved")]
    assert note_file.read_bytes() == before


def test_each_change_gives_its_state(repo):
    note = remember(repo.write({"a.py": SIGN + OTHER}), "Careful.", "sign_cookie")
    edited, here = SIGN.replace("// WINDOW", "// WINDOW + 1"), "symbol:a.py::sign_cookie"
    renamed = SIGN.replace("sign_cookie", "seal")
    for a, b, fate in [
        (
            "import os\n" + SIGN.replace("'", '"').replace("(parts)", "(\n parts,\n)"),
            "",
            ("fresh", here),
        ),
        (edited, "", ("changed", here)),
        (SIGN.replace("sign_cookie", "value"), "", ("moved", "symbol:a.py::value")),
        (OTHER, edited.replace("sign_cookie", "seal"), ("changed", "symbol:b.py::seal")),
        (renamed, renamed, ("orphaned", None)),
        (OTHER, "", ("orphaned", None)),
        (SIGN, SIGN, ("fresh", here)),
    ]:
        assert fates(repo.write({"a.py": a, "b.py": b}))[note] == fate


def test_a_twin_or_a_trivial_body_inherits_no_note(repo):
    near = SIGN.replace("sign_cookie", "sign_token").replace("sha256", "sha512")
    wide = near.replace("sign_token", "sign_link").replace("sha512", "md5")
    repo.write({"a.py": SIGN + OTHER + wide, "b.py": SIGN, "c.py": near})
    names = ["a.py::sign_cookie", "sign_link", "ping"]
    notes = [remember(repo, f"Note {at}.", name) for at, name in enumerate(names)]
    repo.write({"a.py": OTHER.replace("ping", "pong")})
    assert fates(repo) == dict.fromkeys(notes, ("orphaned", None))
    # The twins that were there before are told from the subject under its new name.
    repo.write({"a.py": SIGN.replace("sign_cookie", "seal") + wide})
    assert fates(repo)[notes[0]] == ("moved", "symbol:a.py::seal")


def test_an_anchor_never_rests_on_an_ordinal(repo):
    first, new = "def sign_cookie(key):\n    return cache[key]\n", "def sign_cookie():\n    go()\n"
    note = remember(repo.write({"a.py": first + SIGN}), "The second.", "a.py::sign_cookie~2")
    for text, fate in [
        (first + new + SIGN, ("fresh", "symbol:a.py::sign_cookie~3")),
        (SIGN, ("fresh", "symbol:a.py::sign_cookie")),
        (first + new, ("orphaned", None)),
    ]:
        assert fates(repo.write({"a.py": text}))[note] == fate


def test_files_entities_and_unknown_schemes(repo):
    text = "import os\nos.environ['FEE']\n" + SIGN
    repo.write({"a.py": text, "b.py": OTHER})
    file, entity = remember(repo, "A file.", "a.py"), remember(repo, "A variable.", "FEE")
    later = NoteStore(repo.root).add("New.", anchors=[Anchor("file:b.py", "t9:x")], program="test")
    (repo.root / "a.py").rename(repo.root / "c.py")
    assert fates(repo) == {
        file: ("moved", "file:c.py"),
        entity: ("fresh", "entity:env:FEE"),
        later.id: ("changed", "file:b.py"),
    }
    assert fates(repo.write({"c.py": ""}))[entity] == ("orphaned", None)


def test_other_files_are_read_only_for_a_lost_subject_and_only_once(repo, monkeypatch):
    repo.write({"a.py": SIGN, "b.py": OTHER, "c.py": OTHER})
    remember(repo, "Careful.", "sign_cookie")
    read, original = [], anchors.AnchorResolver._read_lines
    monkeypatch.setattr(
        anchors.AnchorResolver,
        "_read_lines",
        lambda self, at: read.append(at) or original(self, at),
    )
    for files, expected in [
        ({}, ["a.py"]),
        ({"a.py": ""}, ["a.py", "b.py", "c.py"]),
        ({"c.py": ""}, ["c.py"]),
        ({}, []),
    ]:
        read.clear()
        fates(repo.write(files))
        assert read == expected


def test_a_trivial_twin_is_followed_through_a_rename_in_place_but_not_a_deletion(repo):
    first, second, third = (OTHER.replace("ping", name) for name in ("first", "second", "third"))
    note = remember(repo.write({"a.py": first + second + third}), "The middle one.", "second")
    assert fates(repo.write({"a.py": first + OTHER + third}))[note] == (
        "moved",
        "symbol:a.py::ping",
    )
    assert fates(repo.write({"a.py": first + third}))[note] == ("orphaned", None)
