"""`theus setup`, on files as people keep them."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.mcp_server.test_lifetime import Wire
from tests.support import write_files
from theus import Project, TheusError
from theus.cli import main
from theus.setup import json_config, toml_config
from theus.setup.clients import CLIENTS

JSON = """// Mine.
{
\t"theme": "https://example.test/*a*/", /* "KEY": {} */
\t"KEY": { // The others.
\t\t"other": {"command": "é", "args": ["}"],},
\t},
}"""
TOML = """# Mine.
model = 'x'  # Fast.

[mcp_servers.other]
command = "é"

# Trusted.
[projects."/a"]
trust_level = "trusted\""""


@pytest.fixture(autouse=True)
def own_folders(monkeypatch, private_home, repo):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "APPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(repo.write({"cart.py": "def total():\n    return 1\n"}).commit().root)


def everything(*folders):
    found = (path for folder in folders for path in folder.rglob("*") if ".git" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in found if path.name != "theus"}


def hand_edited(name, encoding="utf-8", newline="\n"):
    path = Path(CLIENTS[name].own_config())
    text = TOML if name == "codex" else JSON.replace("KEY", CLIENTS[name].servers_key)
    write_files(path.parent, {path.name: text.replace("\n", newline).encode(encoding)})
    return path


def servers(name, path=None):
    text = Path(path or CLIENTS[name].own_config()).read_text("utf-8-sig")
    return (toml_config if name == "codex" else json_config).parse(text)[CLIENTS[name].servers_key]


@pytest.mark.parametrize("name", CLIENTS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_removing_leaves_hand_edited_files_as_they_were(
    name, encoding, newline, private_home, repo
):
    hand_edited(name, encoding, newline)
    if own := CLIENTS[name].own_instructions:
        write_files("/", {own(): "# Mine\nBe brief.".replace("\n", newline).encode(encoding)})
    before = everything(private_home, repo.root)
    planned = Project.setup([name], dry_run=True).changes
    assert len(planned) == 2 and everything(private_home, repo.root) == before
    assert Project.setup([name]).changes == planned
    assert servers(name).keys() == {"other", "theus"}
    assert "`usages`" in Path(planned[1].path).read_text("utf-8")
    assert Project.setup([name]).changes == []
    Project.setup([name], remove=True)
    assert everything(private_home, repo.root) == before


@pytest.mark.parametrize("pinned", [False, True])
def test_what_it_made_goes_again(pinned, private_home, repo):
    before, root = everything(private_home, repo.root), repo.root if pinned else None
    done = Project.setup(list(CLIENTS), root=root)
    assert all(client.registered for client in done.clients)
    assert (
        all(change.path.startswith(str(repo.root.resolve())) for change in done.changes) == pinned
    )
    Project.setup(list(CLIENTS), root=root, remove=True)
    assert everything(private_home, repo.root) == before


@pytest.mark.parametrize("name", CLIENTS)
def test_the_entry_starts_a_server_anywhere(name, repo, private_home, tmp_path):
    Project.setup([name])
    entry = servers(name)["theus"]
    bare = {key: os.environ[key] for key in ("SYSTEMROOT",) if key in os.environ}
    with subprocess.Popen(
        [entry["command"], *entry["args"]],
        cwd=tmp_path,
        env=bare | entry["env"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        asked = {"name": "query", "arguments": {"text": "total", "root": str(repo.root)}}
        assert "cart.py:1" in Wire(server).request(3, "tools/call", asked)["content"][0]["text"]
    assert list(private_home.glob("theus/knowledge/*/store.json"))


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_what_the_user_changed_since_is_kept(name, monkeypatch):
    path = hand_edited(name)
    Project.setup([name])
    text = path.read_text("utf-8").replace('"mcp"', '"mcp", "--no-private"')
    path.write_text(text + ("\n# Later.\n[later]\n" if name == "codex" else "\n// Later."), "utf-8")
    assert Project.setup([name]).changes == []
    monkeypatch.setattr(sys, "executable", "/moved/python")
    Project.setup([name])
    entry = servers(name)["theus"]
    assert (entry["command"], entry["args"][-1]) == ("/moved/python", "--no-private")
    path.write_text(path.read_text("utf-8").replace("/moved", "/again"), "utf-8")
    Project.setup([name], remove=True)
    assert servers(name).keys() == {"other"}
    assert all(word in path.read_text("utf-8") for word in ("Later.", "Mine."))


def test_an_entry_of_the_users_own_stays(private_home):
    write_files(private_home, {".claude.json": (own := '{"mcpServers": {"theus": {"args": []}}}')})
    for remove in (False, True):
        assert "did not write" in Project.setup(["claude"], remove=remove).notices[0]
        assert (private_home / ".claude.json").read_text() == own


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".gemini/settings.json", '{"a": '),
        (".gemini/settings.json", "[]"),
        (".gemini/settings.json", "{} /* never closed"),
        (".gemini/settings.json", '{"mcpServers": null}'),
        (".gemini/GEMINI.md", "<!-- theus:begin -->\nMine.\n"),
        (".codex/config.toml", "a = \n"),
    ],
)
def test_a_file_that_does_not_parse_stops_all(path, text, private_home, capsys):
    write_files(private_home, {path: text})
    before = everything(private_home)
    assert main(["setup", "claude", "codex", "gemini"]) == 2
    assert os.path.basename(path) in capsys.readouterr().err and everything(private_home) == before


def test_a_repositorys_link_leads_no_write_out_of_it(repo, private_home):
    (repo.root / "CLAUDE.md").symlink_to(private_home / ".profile")
    with pytest.raises(TheusError, match="leads out"):
        Project.setup(["claude"], root=repo.root)
    assert not (repo.root / ".mcp.json").exists()


def test_with_no_client_it_only_lists(private_home, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    hand_edited("codex")
    before = everything(private_home)
    assert main(["setup"]) == 0
    assert capsys.readouterr().out.endswith("To set up: theus setup codex\n")
    assert main(["setup", "codex", "--dry-run"]) == 0
    assert "+ [mcp_servers.theus]\n" in capsys.readouterr().out
    assert everything(private_home) == before


def test_servers_in_an_inline_table():
    text = 'mcp_servers = { other = { command = "x" } } # Mine.\n'
    entry = {"command": "y", "env": {"A": "b"}}
    longer = toml_config.with_server(text, "mcp_servers", "theus", entry)
    assert toml_config.parse(longer)["mcp_servers"]["theus"] == entry and "# Mine." in longer
    shorter = toml_config.without_server(longer, "mcp_servers", "theus")
    assert toml_config.parse(shorter) == toml_config.parse(text)


def test_a_member_goes_from_any_place_and_layout():
    chance = random.Random(1)
    for _ in range(300):
        names = chance.sample(["theus", "a", "b"], 3)[: chance.randint(1, 3)]
        names = names if "theus" in names else [*names, "theus"]

        def gap():
            return chance.choice(["", " ", "\n  ", " // note\n", "/* note */"])

        members = ",".join(f'{gap()}"{name}": {{}}{gap()}' for name in names)
        text = f'{{"s": {{{members}{chance.choice(["", ","])}{gap()}}}}}'
        shorter = json_config.without_server(text, "s", "theus")
        assert json_config.parse(shorter) == {"s": {n: {} for n in names if n != "theus"}}, text
        assert shorter.count("note") == text.count("note")
        longer = json_config.with_server(shorter, "s", "theus", {})
        assert json.dumps(json_config.parse(longer), sort_keys=True) == json.dumps(
            json_config.parse(text), sort_keys=True
        )
