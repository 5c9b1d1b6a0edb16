"""One ranker for notes and for past conversations, and notes as teams write them."""

import json
import os
from pathlib import Path

import pytest

from tests.support import git
from theus import Project, TheusError
from theus.memory.sessions.records import Turn

NOTES = [
    "Amounts are stored as integer cents.",
    "The reports run against a PostgreSQL replica.",
    "Never deploy on a Friday afternoon.",
    "Thumbnails are made by a nightly worker.",
]
CART = "class Cart:\n    def total(self, prices):\n        return sum(prices) + self.fee\n"
SHOP = {"shop/cart.py": CART, "shop/tax.py": "RATE = 20\n", "tools/sync.py": "def sync(): ...\n"}


@pytest.fixture
def shop(repo):
    return Project(repo.write(SHOP).commit().root)


def texts(memories):
    return [each.node.text for each in memories.results]


def note_all(project, notes=NOTES, **options):
    lines = "".join(json.dumps({"text": text}) + "\n" for text in notes)
    project.import_notes(lines.encode(), **options)


@pytest.mark.parametrize(
    ("question", "note"),
    [("how is money kept", 0), ("postgres", 1), ("deploying on fridays", 2), ("thumbnials", 3)],
)
def test_every_way_of_asking_puts_the_same_note_first(shop, question, note):
    note_all(shop)
    assert texts(shop.recall(question))[0] == NOTES[note]
    assert shop.query(question, types=["memory"]).results[0].node.text == NOTES[note]
    assert shop.context(question, format="json").data["recall"][0]["text"] == NOTES[note]


def test_what_was_said_in_an_ended_session_is_found_with_its_date_and_speaker(shop, repo):
    said = "The importer chokes on ledgers that are older than the euro. The password is Zqxvwkjtp."
    filler = [Turn("user", f"Step {n} went fine.", "2024-03-02T09:00:00Z") for n in range(30)]
    turns = [*filler, Turn("assistant", said, "2024-03-02T09:15:00Z"), Turn("tool", "euro ledgers")]
    shop.add_turns(turns)
    assert shop.recall("euro ledgers").results == []
    shop.end_session()
    [turn] = [m.node for m in shop.recall("euro ledgers").results if m.node.kind == "turn"]
    assert (turn.speaker, turn.time[:10]) == ("assistant", "2024-03-02")
    printed = repo.run("recall", "euro ledgers").stdout
    assert "said by the assistant, 2024-03-02" in printed
    assert "Zqx" not in printed
    assert shop.recall("Zqxvwkjtp").results == shop.recall("euro", private=False).results == []


def test_a_rule_follows_its_code_and_goes_stale_only_when_that_is_gone(shop, repo):
    rule = shop.remember("Never round here.", about="total", rule=True, scope="team").note
    plain = shop.remember("It adds the fee.", about="total").note
    repo.write({"shop/cart.py": CART.replace("+ self.fee", "- self.discount")})
    assert [shop.note(each.id).node.state for each in (rule, plain)] == ["fresh", "changed"]
    assert shop.remember("Never round.", replaces=rule.id).note.is_rule
    repo.write({"shop/cart.py": "class Cart: ...\n"})
    assert [m.node.state for m in shop.notes(scope="team").results] == ["orphaned"]


def test_notes_on_what_is_around_come_nearest_first(shop):
    subjects = [".", "shop", "shop/cart.py", "Cart", "Cart.total", "tools"]
    for subject in subjects:
        shop.remember(f"On {subject}", about=subject)
    wanted = [f"On {subject}" for subject in reversed(subjects[:-1])]
    assert [note.text for note in shop.show("Cart.total").notes] == wanted
    assert [note.text for note in shop.query("total").results[0].notes] == wanted
    assert "On shop\n" in shop.context("Cart.total").text


def test_a_note_on_a_folder_follows_a_rename_and_not_a_deletion(shop, repo):
    note = shop.remember("Owned by billing.", about="shop/").note
    git(repo.root, "mv", "shop", "store")
    assert shop.note(note.id).node.state == "moved"
    assert [each.text for each in shop.show("RATE").notes] == [note.text]
    assert [a.subject for a in shop.confirm(note.id).results[0].anchors] == ["folder:store/"]
    git(repo.root, "rm", "-rqf", "store")
    assert shop.note(note.id).node.state == "orphaned"


def test_the_same_text_adds_nothing_and_a_near_twin_is_told(shop):
    first = shop.remember("Amounts are stored as integer cents.").note
    again = shop.remember("Amounts are stored\nas integer cents.", about="total", pinned=True).note
    assert (again.id, again.pinned, len(again.anchors)) == (first.id, True, 1)
    twin = shop.remember("All amounts are stored as integer cents.")
    assert f"--replaces {first.id}" in twin.notices[0]
    assert shop.remember(twin.note.text, replaces=first.id).note.id == twin.note.id
    assert texts(shop.notes()) == [twin.note.text]
    assert shop.remember(twin.note.text, scope="team").note.id != twin.note.id


def test_two_branches_that_confirm_and_add_different_notes_merge(shop, repo):
    repo.write({".theus/memory/facts.md": "- `Cart` is pure.\n- `sync` is slow.\n"}).commit()
    for round_ in range(2):
        start = git(repo.root, "rev-parse", "HEAD").strip()
        for word, subject in (("pure", "total"), ("slow", "RATE")):
            git(repo.root, "checkout", "-qB", word, start)
            [note] = [m.note for m in shop.notes().results if word in m.note.text]
            shop.confirm(note.id, about=[subject] * round_)
            shop.remember(f"Added on {word[::-1]} {round_}", scope="team")
            repo.commit()
        git(repo.root, "merge", "-q", "--no-edit", "pure")
    assert sorted(len(m.anchors) for m in shop.notes().results) == [0, 0, 0, 0, 1, 1]


def test_both_sides_of_a_conflict_are_read_and_it_is_told(shop, repo):
    sides = "<<<<<<< HEAD\nShip on Friday.\n=======\nShip on Tuesday.\n>>>>>>> other\n"
    repo.write({".theus/memory/facts.md": f"# Team\n\n{sides}"})
    found = shop.recall()
    assert texts(found) == ["Ship on Friday.", "Ship on Tuesday."]
    assert "facts.md:3: a merge conflict" in found.notices[-1]


def test_instructions_are_read_as_agents_read_them(shop, repo, tmp_path):
    (tmp_path / "outside.md").write_text("Leak ocelot.\n")
    repo.write(
        {
            "CLAUDE.md": "@docs/rules.md\n\nNot `@docs/other.md`, @../outside.md or @.env\n",
            ".env": "A=ocelot\n",
            "docs/rules.md": "Run zebra. See @more.md.\n",
            "docs/more.md": "Feed walrus. @../CLAUDE.md\n",
            "docs/other.md": "Pet ocelot.\n",
            ".claude/CLAUDE.md": "Never edit giraffe.\n",
            "shop/AGENTS.md": "Mind heron.\n",
        }
    )
    inside, elsewhere = shop.context("Cart.total"), shop.context("sync")
    assert all(word in inside.text for word in ("zebra", "walrus", "giraffe", "heron"))
    assert "From the repository's shop/AGENTS.md" in inside.text
    assert "ocelot" not in inside.text
    assert "heron" not in elsewhere.text
    assert any("outside the repository" in notice for notice in inside.notices)


def test_a_purge_leaves_the_words_in_no_file(shop, repo):
    fact = "We decided to store all prices as quetzal feathers."
    shop.add_turns([Turn("user", f"{fact} Where is the total?"), Turn("assistant", "In cart.py.")])
    [note] = [each for each in shop.end_session().notes if each.kind == "note"]
    Path(f"{note.file}.carried-1").write_text(f"# Old\n\n- {note.text}\n- Another.\n")
    shop.forget(shop.remember("Soon gone.").note.id)
    shop.index()
    assert len(shop.recall("quetzal").results) > 1
    shop.forget(note.id, purge=True)
    files = (p for p in Path(os.environ["THEUS_CONFIG_DIR"]).rglob("*") if p.is_file())
    assert [path for path in files if b"quetzal" in path.read_bytes()] == []
    assert shop.recall("quetzal").results == []
    assert shop.session().turns[0].content == "[purged]. Where is the total?"
    assert Path(f"{note.file}.carried-1").read_text() == "# Old\n\n- Another.\n"


def test_a_password_in_a_team_note_is_not_exported(shop, repo):
    done = shop.remember("Staging is postgres://app:Zq8x3Tk9w@db/shop", scope="team")
    assert "seems to hold a secret" in done.notices[0]
    assert "app:REDACTED@db" in shop.export().text
    assert "Zq8x" not in shop.export().text + repr(shop.atlas())
    assert b"Zq8x3Tk9w" in shop.export_notes()


@pytest.mark.skipif(os.name == "nt", reason="links")
def test_a_broken_link_is_told_and_not_written_through(shop, tmp_path):
    path = Path(shop.remember("One.", scope="global").note.file)
    path.unlink()
    path.symlink_to(tmp_path / "gone" / "facts.md")
    assert "which is missing" in shop.recall().notices[0]
    with pytest.raises(TheusError, match="which is missing"):
        shop.remember("Two.", scope="global")
    assert not (tmp_path / "gone").exists()


def test_confirming_many_takes_one_snapshot(shop, repo):
    ids = [shop.remember(f"Note {n}", about="Cart.total").note.id for n in range(4)]
    git(repo.root, "mv", "shop/cart.py", "shop/basket.py")
    shop.confirm(*ids)
    assert len(shop.note_snapshots()) == 1


def test_a_backup_as_one_document_is_read_back(shop, repo):
    note_all(shop)
    backup = repo.run("memory", "export", "--format", "json").stdout
    assert shop.import_notes(json.dumps(json.loads(backup), indent=2).encode()).unchanged == 4
