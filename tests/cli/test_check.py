"""`theus check`."""

import pytest

USED = {
    "pkg/__init__.py": "from pkg.api import Public\n",
    "pkg/api.py": """\
import functools, json
from flask import Flask
app = Flask("a")
class Public:
    def offered(self): ...
class Encoder(json.JSONEncoder):
    def default(self, value): ...
class Visitor:
    def go(self, kind): return getattr(self, "see_" + kind)()
    def see_leaf(self): ...
@app.get("/")
def home(): return helper(), Visitor().go("leaf")
def helper(): ...
def named_in_config(): ...
def only_tested(): ...
def main(): ...
""",
    "deploy.yaml": "run: pkg.api:named_in_config\n",
    "tests/test_a.py": "from pkg.api import only_tested\ndef idle_in_a_test(): ...\n",
    "web/index.ts": "export * from './lib'\n",
    "web/lib.ts": "export function offeredToo() {}\nexport default { onLoad() {} }\n",
    "lib/a.go": "package lib\nfunc Exported() {}\nfunc init() {}\n",
}
UNUSED = {
    "pkg/old.py": "def ping(): pong()\ndef pong(): ping()\nclass Gone:\n    def part(self): ...\n",
    "web/Old.tsx": "export function OldButton() {}\n",
    "lib/b.go": "package lib\nfunc idle() {}\n",
    "A.java": "public class A { public void api() {} private void spare() {} }\n",
    "a.c": "static int spare_c(void) { return 1; }\nint open_c(void) { return 1; }\n",
    "src/lib.rs": "pub fn open_rs() {}\nfn spare_rs() {}\n",
}
CYCLE = {
    "a.py": "import b\n",
    "b.py": "import c\nimport d\n",
    "c.py": "import d\n",
    "d.py": "import a\n",
}


def unused(repo, *arguments):
    return {node["label"] for node in repo.json("check", "--unused", *arguments)["results"]}


def test_what_something_may_use_is_not_unused(repo):
    done = repo.write(USED).run("check")
    assert (done.returncode, done.stdout) == (0, "No unused code and no import cycles.\n")


def test_what_nothing_reaches_is_listed_once(repo):
    expected = {"ping", "pong", "Gone", "OldButton", "idle", "spare", "spare_c", "spare_rs"}
    assert unused(repo.write(USED | UNUSED)) == expected
    done = repo.run("check", "--unused")
    assert done.returncode == 1 and "pkg/old.py:3: unused class Gone\n" in done.stdout


def test_a_cycle_comes_with_its_shortest_example(repo):
    done = repo.write(CYCLE).run("check", "--cycles")
    way = "a.py:1 -> b.py:2 -> d.py:1 -> a.py (tangled with 1 more file)"
    assert (done.returncode, done.stdout) == (1, f"a.py:1: import cycle {way}\n")


@pytest.mark.parametrize("guard", ["def main():", "if TYPE_CHECKING:"])
def test_an_import_that_does_not_run_on_loading_makes_no_cycle(repo, guard):
    files = CYCLE | {"d.py": f"{guard}\n    import a\n"}
    files |= {"x.ts": "import './y'\n", "y.ts": "import type {\n  X\n} from './x'\n"}
    assert repo.write(files).run("check", "--cycles").returncode == 0


def test_a_revision_leaves_only_what_is_new(repo):
    repo.write(CYCLE | {"m.py": "def old(): ...\ndef f(): ...\n", "n.py": "import m\nm.f()\n"})
    assert repo.commit().run("check", "--diff", "HEAD").returncode == 0
    repo.write({"n.py": "import o\n", "o.py": "import n\n"})
    found = repo.json("check", "--diff", "HEAD")
    assert [node["label"] for node in found["results"]] == ["f"]
    assert [cycle["files"] for cycle in found["cycles"]] == [["n.py", "o.py"]]
    repo.commit().write({"p.py": "def later(): ...\n"})
    assert unused(repo, "--diff", "HEAD~1..HEAD") == {"f"}
