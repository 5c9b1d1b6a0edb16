import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from theus import Project
from theus.errors import TheusError
from theus.memory.note_store import NoteStore
from theus.memory.sessions.folder import SessionFolder
from theus.memory.sessions.records import Turn
from theus.text.tokens import estimate_tokens

DECISION = "We decided to store all prices as integer cents."
TALK = [Turn("user", DECISION), Turn("assistant", "We always use tabs for indentation.")]
SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"


@pytest.fixture
def project(repo):
    return Project(repo.write({"cart.py": "def total(prices):\n    return sum(prices)\n"}).root)


def hours_ago(hours, turns=TALK):
    time = (datetime.now(UTC) - timedelta(hours=hours)).isoformat()
    return [Turn(turn.role, turn.content, time) for turn in turns]


def saved(project, kind):
    return [note for note in NoteStore(project.root).notes() if note.kind == kind]


def meta_file(session):
    return Path(session.file).with_suffix(".meta.json")


def summarise_with(script, timeout=30):
    config = Path(os.environ["THEUS_CONFIG_DIR"], "config.toml")
    config.parent.mkdir(exist_ok=True)
    command = json.dumps([sys.executable, "-c", script])
    config.write_text(f"[session]\nsummary_command = {command}\nsummary_timeout = {timeout}\n")


def test_a_session_resumes_within_four_hours_and_then_lapses(project):
    first = project.add_turns(hours_ago(3.9)).session
    assert project.add_turns(hours_ago(4.1, TALK[1:])).session.id == first.id
    assert project.history() is None
    assert saved(project, "summary") == []
    second = project.add_turns([Turn("user", "Hello again")])
    assert [note.kind for note in second.notes] == ["note", "summary"]
    states = [(each.id, each.state, each.turns) for each in project.sessions().results]
    assert states == [(second.session.id, "live", 1), (first.id, "lapsed", 3)]


def test_only_the_users_facts_are_saved_once_and_stay_forgotten(project):
    project.add_turns(TALK + TALK)
    assert saved(project, "note") == []
    session = project.end_session().session
    (note,) = saved(project, "note")
    assert "integer cents" in note.text
    assert note.extra == {"extracted": True, "session": session.id}
    assert project.note(note.id).node.extracted
    assert project.end_session().session is None
    project.forget(note.id, saved(project, "summary")[0].id)
    meta_file(session).unlink()
    assert project.sessions().results[0].state == "ended"
    project.add_turns(TALK)
    project.end_session()
    assert (len(saved(project, "note")), len(saved(project, "summary"))) == (0, 1)


def test_history_is_condensed_to_its_share_and_the_transcript_stays_whole(project):
    said = TALK + [Turn("user", f"What does step {n} of the checkout do?") for n in range(60)]
    for turn in said:
        project.add_turns([turn], budget=500)
        history = project.history()
        texts = [history.summary, *(each.content for each in history.turns)]
        assert sum(map(estimate_tokens, texts)) <= 300
        assert bool(history.earlier) == bool(saved(project, "note"))
    assert "integer cents" in history.summary
    assert [t.content for t in history.earlier + history.turns] == [t.content for t in said]


def test_a_transcript_cut_at_any_byte_opens_and_takes_more(project):
    path = Path(project.add_turns([Turn("user", "Größe"), Turn("user", "価格")]).session.file)
    whole = path.read_bytes()
    for size in range(whole.index(b"\n") + 2, len(whole) - 1):
        path.write_bytes(whole[:size])
        assert ":2: the line is cut off" in project.history().notices[0]
        project.add_turns([Turn("user", "Danke")])
        assert [turn.content for turn in project.history().turns] == ["Größe", "Danke"]
        assert path.read_bytes().startswith(whole[:size] + b"\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_transcript_that_an_editor_saved_takes_more(project, encoding):
    path = Path(project.add_turns([Turn("user", "Größe"), Turn("user", "Maß")]).session.file)
    path.write_bytes(path.read_text("utf-8").strip().replace("\n", "\r\n").encode(encoding))
    assert project.add_turns([Turn("user", "価格")]).notices == []
    assert [turn.content for turn in project.history().turns] == ["Größe", "Maß", "価格"]


@pytest.mark.parametrize("damage", ["", '{"format": 1, "top', "[]", '{"condensed": -1}'])
def test_a_damaged_meta_file_is_rebuilt(project, damage):
    session = project.add_turns(TALK).session
    meta_file(session).write_text(damage)
    listed = project.sessions()
    assert listed.results == [session]
    assert "lost or damaged" in listed.notices[0]
    assert project.sessions().notices == []


def test_unknown_keys_are_kept_and_a_newer_format_is_left_alone(project):
    session = project.add_turns(TALK, topic="Money").session
    path = meta_file(session)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"mood": [1]}))
    project.add_turns(TALK, topic="Cents")
    assert {"mood": [1], "topic": "Cents"}.items() <= json.loads(path.read_text()).items()
    if os.name == "posix":
        assert {each.stat().st_mode & 0o777 for each in path.parent.iterdir()} == {0o600}
    path.write_text('{"format": 2}')
    recorded = project.add_turns(TALK)
    assert "newer Theus" in recorded.notices[0]
    assert [each.state for each in project.sessions().results] == ["live", "unknown"]
    assert (path.read_text(), project.session(session.id).session.turns) == ('{"format": 2}', 4)


def test_a_conversation_that_is_resent_across_sessions_is_kept_once(project):
    said = [Turn(("user", "assistant")[n % 2], f"Line {n}") for n in range(9)]
    for count in range(1, 10):
        assert project.add_turns(said[:count], resent=True).added == 1
        if count % 3 == 0:
            project.end_session()
    assert project.add_turns(said, resent=True).added == 0
    assert [each.turns for each in project.sessions().results] == [3, 3, 3]


def test_one_bad_turn_adds_nothing(project):
    with pytest.raises(TheusError, match="not a role"):
        project.add_turns([*TALK, Turn("narrator", "Later")])
    assert project.sessions().results == []


@pytest.mark.parametrize("step", ["enter:1", "enter:2", "save:1"])
def test_a_writer_killed_while_closing_leaves_each_note_once(project, step):
    project.add_turns(hours_ago(5))
    script = """if True:
        import os, sys
        from theus import Project
        from theus.memory.sessions.folder import SessionFolder
        name, count = sys.argv[2].split(":")
        real, calls = getattr(SessionFolder, name), []
        def dying(*arguments):
            calls.append(1)
            return os._exit(9) if len(calls) == int(count) else real(*arguments)
        setattr(SessionFolder, name, dying)
        Project(sys.argv[1]).end_session()
    """
    assert subprocess.run([sys.executable, "-c", script, project.root, step]).returncode == 9
    with project.snapshot() as notices:
        assert notices == []
    assert (len(saved(project, "note")), len(saved(project, "summary"))) == (1, 1)
    assert SessionFolder(NoteStore(project.root).folder).newest_open() is None


def test_concurrent_writers_lose_nothing_and_summarise_once(project):
    project.add_turns(hours_ago(5))
    script = """if True:
        import sys
        from theus import Project
        from theus.memory.sessions.records import Turn
        for n in range(15):
            turn = Turn("user", f"{sys.argv[2]}-{n} " + "what now? " * 30)
            Project(sys.argv[1]).add_turns([turn], budget=1000)
    """
    writers = [subprocess.Popen([sys.executable, "-c", script, project.root, w]) for w in "abcd"]
    assert [writer.wait(120) for writer in writers] == [0] * 4
    transcript = project.session()
    names = sorted(turn.content.split()[0] for turn in transcript.turns)
    assert names == sorted(f"{writer}-{n}" for writer in "abcd" for n in range(15))
    assert transcript.notices == []
    assert (len(saved(project, "note")), len(saved(project, "summary"))) == (1, 1)


def test_a_note_file_that_cannot_be_written_costs_no_turn(project):
    project.add_turns(hours_ago(5))
    (obstacle := Path(NoteStore(project.root).folder, "log.md")).mkdir()
    recorded = project.add_turns([Turn("user", "Hello again")])
    assert (recorded.added, recorded.session.state) == (1, "live")
    assert "notes wait" in recorded.notices[0]
    obstacle.rmdir()
    project.sessions()
    assert len(saved(project, "summary")) == 1


def test_a_query_closes_a_lapsed_session_without_waiting_for_the_command(project, tmp_path):
    ran = tmp_path / "ran"
    summarise_with(f"open({str(ran)!r}, 'a').write('x'); print('Zebra')")
    project.add_turns(hours_ago(5))
    project.query("total")
    assert not ran.exists()
    assert "Zebra" not in saved(project, "summary")[0].text
    project.sessions()
    project.sessions()
    assert ran.read_text() == "x"
    assert ["Zebra" in each.text for each in saved(project, "summary")] == [True]


def test_the_summary_command_sees_no_secret_and_holds_no_lock(project):
    summarise_with(
        "import sys; from theus import Project; from theus.memory.sessions.records import Turn;"
        f"Project({project.root!r}).add_turns([Turn('user', 'Meanwhile')]);"
        f"said = sys.stdin.read(); print('Zebra', 'cents' in said, {SECRET!r} in said, {SECRET!r})"
    )
    project.add_turns([*TALK, Turn("user", f"We always deploy with the token {SECRET}.")])
    recorded = project.end_session()
    (entry,) = saved(project, "summary")
    assert "Zebra True False" in entry.text
    assert (recorded.notices, recorded.notes[-1].id) == ([], entry.id)
    assert project.history().turns[0].content == "Meanwhile"
    files = [path for path in Path(NoteStore(project.root).folder).rglob("*") if path.is_file()]
    assert [str(path) for path in files if SECRET in path.read_text()] == [recorded.session.file]


@pytest.mark.parametrize(
    ("script", "timeout", "cause"),
    [
        ("print('Zebra'); raise SystemExit('no key')", 30, "exited with 1 (no key)"),
        ("print()", 30, "printed nothing"),
        ("import time; time.sleep(600)", 0.2, "took more than 0.2 s"),
    ],
)
def test_the_extractive_summary_stands_if_the_command_fails(project, script, timeout, cause):
    summarise_with(script, timeout)
    project.add_turns(TALK)
    assert cause in project.end_session().notices[0]
    assert "integer cents" in saved(project, "summary")[0].text


def test_sessions_move_with_the_notes(project, tmp_path):
    (tmp_path / "new").mkdir()
    moved = Project(tmp_path / "new")
    project.add_turns(TALK)
    project.forget(project.end_session().notes[0].id)
    moved.add_turns([Turn("user", "Hello")])
    moved.end_session()
    moved.carry_notes(project.root)
    moved.add_turns(TALK)
    moved.end_session()
    assert len(moved.sessions().results) == 3
    assert saved(moved, "note") == []
