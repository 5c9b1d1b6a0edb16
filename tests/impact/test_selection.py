import os
import shutil
import subprocess
import sys

import pytest

from tests.support import git

CALC = "def add(a, b):\n    return a + b\n\ndef spare():\n    return 0\n"
TEST = "from calc import add\n\ndef test_add():\n    assert add(1, 1) == 2\n"
EDITED = CALC.replace("a + b", "b + a")


def selected(repo, *options):
    return repo.run("impact", "--diff", "HEAD", "--tests", *options)


def accepted(repo, *command):
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def calc(repo):
    return repo.write({"calc.py": CALC, "test_calc.py": TEST}).commit()


def test_strict_passes_a_change_that_is_followed_to_its_tests(calc):
    done = selected(calc.write({"calc.py": EDITED, "README.md": "# Calc\n"}), "--strict")
    assert (done.returncode, done.stdout) == (0, "test_calc.py::test_add\n")


@pytest.mark.parametrize(
    ("change", "gap"),
    [
        ({"calc.py": EDITED.replace("return 0", "return 1")}, "spare"),
        ({"calc.py": EDITED, "constraints.txt": "numpy<2\n"}, "constraints.txt"),
        ({"calc.py": EDITED, "templates/mail.md": "Hello\n"}, "templates/mail.md"),
    ],
)
def test_strict_exits_1_and_names_what_was_not_followed(calc, change, gap):
    done = selected(calc.write(change), "--strict")
    assert (done.returncode, done.stdout) == (1, "test_calc.py::test_add\n")
    assert gap in done.stderr
    assert selected(calc).returncode == 0


def test_strict_needs_tests(calc):
    done = calc.run("impact", "add", "--strict")
    assert done.returncode == 2
    assert "--tests" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="modes and links")
def test_what_git_sees_and_the_index_does_not_is_unfollowed(calc):
    calc.write({".theusignore": "data/\n", "run.sh": "echo\n"}).commit()
    (calc.root / "run.sh").chmod(0o755)
    (calc.root / "link.py").symlink_to("calc.py")
    git(calc.write({"data/rates.py": "x = 1\n"}).root, "add", "-A")
    answer = calc.json("impact", "--diff", "HEAD", "--tests")
    assert answer["unfollowed"] == ["data/rates.py", "link.py", "run.sh"]


def test_a_file_that_git_recodes_is_unchanged(calc):
    attributes = "*.ps1 text working-tree-encoding=UTF-16\n"
    calc.write({".gitattributes": attributes, "a.ps1": "echo 1\n".encode("utf-16")}).commit()
    assert calc.json("impact", "--diff", "HEAD", "--tests")["unfollowed"] == []


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("pytest.ini", "[pytest]\npython_files = check_*.py\npython_classes = *Suite\n"),
        ("setup.cfg", "[tool:pytest]\npython_files =\n  check_*.py\npython_classes = Calc\n"),
        (
            "pyproject.toml",
            '[tool.pytest.ini_options]\npython_files = ["check_*.py"]\npython_classes = "Calc*"\n',
        ),
    ],
)
def test_pytest_runs_the_names_that_its_settings_give(repo, name, settings):
    suite = "from calc import add\n\nclass CalcSuite:\n    def test_add(self):\n        add(1, 1)\n"
    repo.write({"calc.py": CALC, "check_calc.py": suite, name: settings}).commit()
    names = selected(repo.write({"calc.py": EDITED})).stdout.split()
    assert names == ["check_calc.py::CalcSuite::test_add"]
    assert "1 passed" in accepted(repo, sys.executable, "-m", "pytest", *names)


def test_a_file_that_skips_itself_does_not_stop_pytest(calc):
    skipping = "import pytest\npytest.importorskip('absent')\n" + TEST
    calc.write({"test_more.py": skipping}).commit()
    names = selected(calc.write({"calc.py": EDITED})).stdout.split()
    assert "1 passed, 1 skipped" in accepted(calc, sys.executable, "-m", "pytest", *names)


def test_a_django_project_without_pytest_gets_labels(repo):
    case = (
        "from django.test import TestCase\nfrom shop.calc import add\n\n"
        "class Sums(TestCase):\n    def test_add(self):\n        add(1, 1)\n"
    )
    manage = "from django.core.management import execute_from_command_line\n"
    repo.write({"site/manage.py": manage, "site/shop/__init__.py": ""})
    repo.write({"site/shop/calc.py": CALC, "site/shop/tests.py": case}).commit()
    assert selected(repo.write({"site/shop/calc.py": EDITED})).stdout == (
        "shop.tests.Sums.test_add\n"
    )


def test_a_dependency_behind_an_alias_selects_the_tests_of_its_route(repo):
    app = (
        "from typing import Annotated\nfrom fastapi import Depends, FastAPI\napp = FastAPI()\n\n"
        "def user():\n    return 'ann'\n\nUser = Annotated[str, Depends(user)]\n\n"
        "@app.get('/me')\ndef me(name: User):\n    return name\n"
    )
    test = (
        "from fastapi.testclient import TestClient\nfrom app import app\n\n"
        "def test_me():\n    TestClient(app).get('/me')\n"
    )
    repo.write({"app.py": app, "test_app.py": test}).commit()
    done = selected(repo.write({"app.py": app.replace("ann", "bob")}), "--strict")
    assert (done.returncode, done.stdout) == (0, "test_app.py::test_me\n")


def test_a_test_that_is_named_like_the_change_comes_first(repo):
    code = "def tax(): return 1\ndef fee(): return 2\ndef total(): return tax() + fee()\n"
    names = ("empty", "fee", "many", "tax")
    tests = "".join(f"def test_{name}():\n    total()\n" for name in names)
    repo.write({"bill.py": code, "test_bill.py": "from bill import total\n" + tests})
    assert repo.run("impact", "tax", "--tests").stdout.split()[0] == "test_bill.py::test_tax"


def test_go_gets_only_packages_that_it_can_run(repo):
    add = "package calc\n\nfunc Add() int { return 1 }\n"
    test = (
        'package {0}\n\nimport (\n"testing"\n"shop/calc"\n)\n\n'
        "func TestAdd(t *testing.T) {{ calc.Add() }}\n"
    )
    repo.write(
        {
            "go.mod": "module shop\n\ngo 1.19\n",
            "calc/calc.go": add,
            "plain/a_test.go": "//go:build !slow\n\n" + test.format("plain"),
            "slow/a_test.go": "//go:build slow && (linux || darwin)\n\n" + test.format("slow"),
            "tool/go.mod": "module tool\n\nrequire shop v0.0.0\nreplace shop => ../\n",
            "tool/a_test.go": test.format("tool"),
        }
    ).commit()
    done = selected(repo.write({"calc/calc.go": add.replace("1", "2")}))
    assert done.stdout == "./plain\n"
    assert "`slow && (linux || darwin)`" in done.stderr
    assert "go test -C tool" in done.stderr
    if shutil.which("go"):
        assert accepted(repo, "go", "test", *done.stdout.split()).startswith("ok")


def test_a_path_that_jest_would_take_for_a_pattern_is_told(repo):
    test = "import { sum } from '../sum';\ntest('sum', () => sum());\n"
    repo.write({"sum.js": "export function sum() {}\n", "[id]/a.test.js": test})
    done = repo.run("impact", "sum.js::sum", "--tests")
    assert done.stdout == "[id]/a.test.js\n"
    assert "--runTestsByPath" in done.stderr


def test_a_doctest_is_selected(repo):
    code = "/// ```\n/// calc::add();\n/// ```\npub fn add() {}\n"
    repo.write({"Cargo.toml": '[package]\nname = "calc"\n', "src/lib.rs": code})
    assert repo.run("impact", "add", "--tests").stdout == "add\n"


def test_code_that_is_loaded_by_a_dotted_name_selects_the_tests_that_spell_it(repo):
    plugin = "class Plugin:\n    def __init__(self): ...\n\nshort = Plugin\n"
    test = "from loader import load\n\ndef test_load():\n    load('plugins.short')\n"
    repo.write({"plugins.py": plugin, "loader.py": "def load(name): ...\n", "test_a.py": test})
    done = repo.write({"PKG-INFO": "short\n"}).run("impact", "Plugin", "--tests", "--strict")
    assert (done.returncode, done.stdout) == (0, "test_a.py::test_load\n")
