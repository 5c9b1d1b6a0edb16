"""Which project a call is about."""

import pytest

from tests.support import Repo
from theus import TheusError
from theus.mcp.roots import Projects

pytestmark = pytest.mark.filterwarnings("ignore:.*roots capability is deprecated")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_server_in_the_home_folder_follows_the_clients_roots(mode, shop, connect, private_home):
    other = Repo(private_home / "my blog é").write({"post.py": "def publish(): ...\n"}).commit()
    roots = [shop.root]
    with connect(private_home, roots=roots, mode=mode) as theus:
        assert "shop/tax.py" in theus.ask("show", name="vat_rate")
        assert "must be within" in theus.refusal("map", root=str(other.root))
        roots.append(other.root)
        assert "my blog é" in theus.refusal("map")
        assert "post.py" in theus.ask("show", name="publish", root=str(other.root))
        roots.clear()
        assert "Give root" in theus.refusal("map")
        assert "post.py" in theus.ask("show", name="publish", root="my blog é")


def test_no_folder_is_reached_that_was_not_opened(shop, private_home, monkeypatch):
    root, home = str(shop.root.resolve()), str(private_home.resolve())
    (private_home / ".ssh").mkdir()
    (shop.root / "out").symlink_to(private_home / ".ssh")
    monkeypatch.chdir(home)
    for projects, named, roots in [
        (Projects(root), "out", []),
        (Projects(root, pinned=True), f"{home}/.ssh", [f"{home}/.ssh"]),
        (Projects(None), ".ssh", []),
        (Projects(None), ".ssh", [home]),
        (Projects(None), home, [home]),
        (Projects(None), "", [home]),
    ]:
        with pytest.raises(TheusError):
            projects.choose(named, roots)
    assert Projects(root).choose("", [f"{root}/shop"]) == root
    assert Projects(f"{home}/.ssh").choose("", [root, f"{home}/gone"]) == root
