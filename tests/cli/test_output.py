"""`--output` of `view` and `export` replaces no work."""

import pytest

from theus.cli import main

SOURCE = "def total():\n    return 1\n"
COMMANDS = [
    ["view"],
    *(["export", f"--format={name}"] for name in ("json", "dot", "graphml", "mermaid")),
]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_only_an_earlier_output_is_replaced(command, repo, monkeypatch, capsys):
    chart = "flowchart LR\n  a --> b\n"
    repo.write(
        {"app.py": SOURCE, "chart.mmd": chart, "logo.png": b"\0\0\1", ".gitignore": "*.log\n"}
    )
    repo.commit().write(
        {"new.py": SOURCE, "old.log": "x", "empty": "", ".theus/memory/a.md": "- A\n"}
    )
    (repo.root / "link").symlink_to("app.py")
    monkeypatch.chdir(repo.root)
    for kept in ("app.py", "link", "chart.mmd", "logo.png", "new.py", ".theus/memory/a.md"):
        before = (repo.root / kept).read_bytes()
        assert main([*command, "--output", kept]) == 2
        assert "--force" in capsys.readouterr().err and (repo.root / kept).read_bytes() == before
    for free in ("old.log", "empty", "out"):
        assert main([*command, "--output", free]) == 0
    repo.commit()
    assert main([*command, "--output", "out"]) == 0
    other = COMMANDS[command == COMMANDS[0]]
    assert main([*other, "--output", "out"]) == 2
    assert main([*command, "--output", "new.py", "--force"]) == 0
    assert (repo.root / "new.py").read_text("utf-8") != SOURCE
