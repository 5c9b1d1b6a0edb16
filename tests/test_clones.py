"""A folder of clones."""

import pytest

from tests.support import Repo, git
from theus import Project


@pytest.fixture
def clones(repo):
    library = {
        "package.json": '{"name": "@shop/tax", "main": "dist/index.js"}',
        "src/index.ts": "export function rate() {\n  return 1\n}\n",
        "AGENTS.md": "Rates are fractions.\n",
    }
    web = {
        "package.json": '{"name": "web", "dependencies": {"@shop/tax": "^1.0.0"}}',
        "cart.ts": "import { rate } from '@shop/tax'\nexport function total() { return rate() }\n",
        "AGENTS.md": "Never round in the browser.\n",
    }
    return (
        Repo(repo.root / "tax").write(library).commit("Add the rate"),
        Repo(repo.root / "org/web").write(web).commit("Add the cart"),
    )


def reached(repo, revision):
    return {node["label"] for node in repo.json("impact", "--diff", revision)["results"]}


def test_a_change_in_one_clone_reaches_another(repo, clones):
    tax, web = clones
    tax.write({"src/index.ts": "export function rate() {\n  return 2\n}\n"})
    assert "total" in reached(repo, "HEAD")
    tax.commit("Double the rate")
    web.commit("Nothing").write({"draft.ts": "export const a = 1\n"})
    assert "total" in reached(repo, "HEAD~1..HEAD")
    git(tax.root, "tag", "v1", "HEAD~1")
    assert repo.json("impact", "--diff", "v1")["unfollowed"] == ["org/web/"]
    assert repo.run("impact", "--diff", "v2").returncode == 2


def test_each_clone_has_its_history(repo, clones):
    for name, subject in ("rate", "Add the rate"), ("org/web/cart.ts", "Add the cart"):
        assert [commit["subject"] for commit in repo.json("why", name)["commits"]] == [subject]


def test_a_team_note_is_the_same_from_the_clone_and_from_the_folder(repo, clones):
    tax, _ = clones
    Project(tax.root).remember("From the clone", about=["rate"], scope="team")
    Project(repo.root).remember("From the folder", about=["rate"], scope="team")
    assert not (repo.root / ".theus").exists()
    for root in tax.root, repo.root:
        notes = Project(root).show("rate").notes
        assert {(note.text, note.state) for note in notes} == {
            ("From the clone", "fresh"),
            ("From the folder", "fresh"),
        }


def test_instructions_come_with_their_own_clone(repo, clones):
    text = repo.run("context", "rate", "--path", "tax").stdout
    assert "Rates are fractions" in text and "Never round" not in text
    assert "Never round" in repo.run("recall", "round").stdout


def test_a_crate_of_one_clone_resolves_in_another(repo):
    files = {
        "tax/Cargo.toml": '[package]\nname = "shop-tax"\n',
        "tax/src/lib.rs": "pub fn rate() {}\n",
        "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nshop-tax = "1"\n',
        "app/src/main.rs": "fn main() { shop_tax::rate(); }\n",
    }
    assert [each["label"] for each in repo.write(files).json("callers", "rate")["results"]] == [
        "main"
    ]
