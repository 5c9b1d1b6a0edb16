"""The pipes of docs/integrations.md, with stand-ins that keep what each tool is given."""

import os

import pytest

from tests.recipes.pages import SHOP, bash, blocks, programs
from tests.support import git

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the recipes are for a POSIX shell")

KEEP = '{ basename "$0"; echo "$@"; cat; printf "\\f"; } >> ../prompts'


def test_each_tool_gets_the_code_and_the_task(repo, tmp_path):
    repo.write(SHOP).commit()
    git(repo.root, "branch", "-M", "main")
    git(repo.root, "switch", "-qc", "work")
    repo.write({"cart.py": SHOP["cart.py"].replace("n * 2", "n * 3")}).commit()
    tools = dict.fromkeys(("llm", "claude", "codex", "ollama"), KEEP)
    script = "\n".join(blocks("integrations.md", "sh", "Pipes"))
    done = bash(script, repo.root, programs(tmp_path / "bin", **tools))
    assert done.returncode == 0 and "Error" not in done.stdout, done.stdout
    prompts = (tmp_path / "prompts").read_text().split("\f")[:-1]
    question, body = "Where is the cart total computed?", "return n * 3"
    expected = [
        *((tool, question, body) for tool in tools),
        ("claude", "Review this change for bugs", body, "test_total"),
        ("llm", "assert 3 == 2", body),
        ("llm", "test_total"),
        ("llm", "cart.py", "tax.py"),
        ("llm", "Review this change", body),
    ]
    for prompt, (tool, *parts) in zip(prompts, expected, strict=True):
        assert prompt.startswith(tool) and all(part in prompt for part in parts), prompt
