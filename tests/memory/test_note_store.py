"""Scopes, ids, snapshots, JSONL, vaults and moved checkouts, on real folders."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support import git, write_files
from theus.config.folders import config_dir
from theus.errors import TheusError
from theus.memory.jsonl import Imported
from theus.memory.note_store import NoteStore
from theus.memory.notes import Anchor
from theus.memory.projects import carry_notes, free_vanished, known_projects

posix = pytest.mark.skipif(os.name == "nt", reason="needs symlinks and modes")


@pytest.fixture
def note_store(repo):
    return NoteStore(repo.root)


def add(note_store, text, **options):
    return note_store.add(text, program="test", **options)


def texts(note_store):
    return sorted(note.text for note in note_store.notes())


def test_scopes(note_store, tmp_path):
    assert note_store.notes() == []
    assert not os.path.exists(config_dir())
    anchors = (Anchor("symbol:a.py::f", "v1:-->"),)
    notes = [add(note_store, s, scope=s, anchors=anchors) for s in ("global", "project", "team")]
    assert note_store.notes() == notes
    assert [(note.place, note.private, note.anchors) for note in notes] == [
        ("memory/facts.md", True, anchors),
        ("memory/project/facts.md", True, anchors),
        (f".theus/memory/{notes[2].id}.md", False, anchors),
    ]
    assert texts(NoteStore(tmp_path / "other")) == ["global"]
    shared = add(note_store, "now shared", scope="team", replaces=notes[1].id)
    note_store.forget([notes[2].id])
    assert texts(note_store) == ["global", "now shared"]
    assert os.listdir(os.path.dirname(shared.file)) == [f"{shared.id}.md"]
    with pytest.raises(TheusError, match="No note has the id"):
        add(note_store, "lost", replaces="nothing")


def test_team_notes_merge_and_hold_nothing_private(repo, note_store):
    repo.commit()
    git(repo.root, "config", "user.name", "Test <test@example.test>")
    git(repo.root, "branch", "other")
    note = note_store.add("one", scope="team", program="/opt/tools/agent")
    assert (note.author, note.program) == ("Test", "agent")
    assert git(repo.root, "rev-parse", "HEAD").startswith(note.commit or "?")
    repo.commit()
    git(repo.root, "switch", "-q", "other")
    add(note_store, "two", scope="team")
    repo.commit()
    git(repo.root, "merge", "--no-edit", "-")
    assert texts(note_store) == ["one", "two"]


def test_worktrees_share_notes_but_a_copy_of_one_does_not(repo, note_store, tmp_path):
    git(repo.commit().root, "worktree", "add", "-q", str(tmp_path / "linked"))
    add(NoteStore(tmp_path / "linked"), "shared")
    assert texts(note_store) == ["shared"]
    shutil.copytree(tmp_path / "linked", tmp_path / "copy")
    assert texts(NoteStore(tmp_path / "copy")) == []


def test_ids_stay_unique(repo, note_store):
    note = add(note_store, "mine")
    line = Path(note.file).read_text()
    Path(note.file).write_text(line * 2 + line.replace("mine", "edited copy"))
    repo.write({".theus/memory/a.md": line.replace("mine", "theirs")})
    ids = {found.text: found.id for found in note_store.notes()}
    assert ids["mine"] == note.id
    assert len(set(ids.values())) == len(note_store.notes()) == 3
    note_store.forget([note.id])
    assert texts(note_store) == ["edited copy", "theirs"]
    assert note_store.notes()[0].id == ids["edited copy"]


@posix
def test_links_and_large_files_in_a_repository_are_left_out(repo, note_store, tmp_path):
    write_files(tmp_path, {"out/facts.md": "- outside\n"})
    repo.write({".theus/memory/big.md": "x" * 2**21, "AGENTS.md": "# A\n- Run the tests\n"})
    for link in (".theus/memory/facts.md", "CLAUDE.md"):
        (repo.root / link).symlink_to(tmp_path / "out/facts.md")
    [note] = note_store.notes()
    assert (note.text, note.kind, note.scope) == ("Run the tests", "instruction", "team")
    assert len(note_store.notices) == 3
    with pytest.raises(TheusError, match="only reads"):
        note_store.forget([note.id])
    with pytest.raises(TheusError, match="link"):
        note_store.ensure(note_store.standard_files()[-1])
    shutil.rmtree(repo.root / ".theus/memory")
    (repo.root / ".theus/memory").symlink_to(tmp_path / "out")
    with pytest.raises(TheusError, match="link"):
        add(note_store, "x", scope="team")
    assert texts(note_store) == ["Run the tests"]
    assert os.listdir(tmp_path / "out") == ["facts.md"]


def test_private_notes_are_not_team_notes_when_the_root_is_home(private_home, monkeypatch):
    monkeypatch.delenv("THEUS_CONFIG_DIR")
    note_store = NoteStore(private_home)
    add(note_store, "secret", scope="global")
    assert [note.scope for note in note_store.notes()] == ["global"]


@posix
def test_own_files_are_private_and_may_be_links(note_store, tmp_path):
    for file in note_store.standard_files():
        assert note_store.ensure(file)
    assert note_store.notes() == []
    modes = {path.stat().st_mode & 0o777 for path in Path(config_dir()).rglob("*")}
    assert modes == {0o600, 0o700}
    own, real = Path(note_store.standard_files()[0].path), tmp_path / "dotfiles.md"
    real.write_text("* typed\n")
    real.chmod(0o640)
    own.unlink()
    own.symlink_to(real)
    assert not note_store.ensure(note_store.standard_files()[0])
    [typed] = note_store.notes()
    assert note_store.update(typed.id, pinned=True).pinned
    assert real.read_text() == f'* typed <!-- theus:1 {{"id":"{typed.id}","pinned":true}} -->\n'
    assert real.stat().st_mode & 0o777 == 0o640


def test_snapshots_rotate_restore_and_purge(repo):
    write_files(config_dir(), {"config.toml": "[memory]\nsnapshots = 3"})
    note_store = NoteStore(repo.root)
    notes = [add(note_store, f"secret {number}") for number in range(6)]
    for note in notes[:5]:
        note_store.forget([note.id])
    assert len(note_store.snapshots()) == 3
    note_store.restore()
    assert texts(note_store) == ["secret 4", "secret 5"]
    note_store.forget([notes[3].id, notes[4].id], purge=True)
    kept = b"".join(path.read_bytes() for path in Path(config_dir()).rglob("*") if path.is_file())
    assert [number for number in range(6) if b"secret %d" % number in kept] == [5]


@pytest.mark.parametrize("scope", ["project", "team"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_jsonl(note_store, scope, encoding):
    lines = [
        '{"id": 1, "text": "old"}',
        '{"id": "1", "text": "new\\n```\\n-->", "pinned": true, "tag": "x"}',
        "",
        '{"text": "no id"}',
        '{"id": "b", "text": "b"}',
        '{"id": "b", "op": "forget"}',
        '{"id": "c", "text": "c", "disabled": true}',
    ]
    data = "\r\n".join(lines).encode(encoding)
    assert note_store.import_jsonl(data, scope) == Imported(added=2)
    first, second = note_store.notes()
    assert (first.id, first.text, first.pinned) == ("1", "new\n```\n-->", True)
    assert first.extra == ({} if scope == "team" else {"tag": "x"})
    assert note_store.import_jsonl(note_store.export_jsonl(), scope) == Imported(unchanged=2)
    later = f'{{"id": "1", "text": "newer"}}\n{{"id": "{second.id}", "forgotten": true}}\n'.encode()
    with pytest.raises(TheusError, match="line 3"):
        note_store.import_jsonl(later + b'{"text": "x", "pinned": "no"}', scope)
    assert note_store.notes() == [first, second]
    assert note_store.import_jsonl(later, scope) == Imported(updated=1, forgotten=1)
    assert [(note.text, note.pinned) for note in note_store.notes()] == [("newer", False)]


def test_only_the_user_names_vaults(repo, tmp_path):
    write_files(tmp_path, {"vault/sub/page.md": "idea", "vault/.trash/old.md": "old"})
    config = f"[memory]\nfolders = ['{tmp_path / 'vault'}', '{tmp_path / 'missing'}']"
    assert NoteStore(repo.write({".theus/config.toml": config}).root).notes() == []
    write_files(config_dir(), {"config.toml": config})
    note_store = NoteStore(repo.root)
    [note] = note_store.notes()
    assert (note.place, note.private, note.writable) == ("vault/sub/page.md", True, False)
    assert "missing" in note_store.notices[0]


def test_old_log_entries(note_store):
    log = Path(add(note_store, "today", kind="summary").file)
    old = '- %s <!-- theus:1 {"time":"2001-01-01","pinned":%s} -->\n'
    log.write_text(log.read_text() + old % ("old", "false") + old % ("kept", "true") + "- bare")
    assert [note.text for note in note_store.old_log_entries()] == ["old"]


def test_a_moved_checkout_gets_its_notes_and_the_old_index_is_freed(repo, note_store, tmp_path):
    repo.write({"a.py": "x = 1\n"}).graph()
    old = add(note_store, "before\nthe move", pinned=True)
    write_files(note_store.folder, {"sessions/s.jsonl": "old"})
    moved = NoteStore(repo.root.rename(tmp_path / "moved"))
    add(moved, "after")
    write_files(moved.folder, {"sessions/s.jsonl": "new"})
    [freed] = free_vanished()
    assert (freed.root, freed.notes, os.path.exists(freed.store)) == (str(repo.root), 1, False)
    assert carry_notes(str(repo.root), moved.root) == 1
    assert [(note.id, note.text) for note in moved.notes() if note.pinned] == [(old.id, old.text)]
    assert {path.read_text() for path in Path(moved.folder, "sessions").iterdir()} == {"old", "new"}
    assert [(project.root, project.notes) for project in known_projects()] == [(moved.root, 2)]


def test_a_stray_file_among_the_snapshots_stops_nothing(tmp_path):
    note_store = NoteStore(tmp_path)
    note = note_store.add("Prices are in cents.", program="test")
    note_store.update(note.id, pinned=True)
    Path(note_store.snapshots()[0].path).with_name("20269999T000000.000000Z.md").write_text(
        "- Odd."
    )
    note_store.forget([note.id])
    assert len(note_store.snapshots()) == 2
