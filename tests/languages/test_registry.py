import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import theus
from theus.languages import testing
from theus.languages.modules import ModuleRules
from theus.languages.registry import (
    file_kind,
    language_named,
    language_of,
    languages,
    manifest_reader,
)
from theus.languages.spec import ManifestError
from theus.languages.syntax import Syntax


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a/b.py", "", "python"),
        ("A/B.PY", "", "python"),
        ("a.d.ts", "", "typescript"),
        ("a.tsx", "", "tsx"),
        ("a.cjs", "", "javascript"),
        ("README.md", "", "markdown"),
        ("a.rst", "no markup", "restructuredtext"),
        ("docs/a.txt", "Title\n=====\n\n.. note:: Mind this.\n", "restructuredtext"),
        ("LICENSE.txt", "Licence\n=======\n\nDo as you like.\n", "text"),
        ("CMakeLists.txt", "", "cmake"),
        ("Dockerfile.dev", "", "dockerfile"),
        ("dockerfile.py", "", "python"),
        ("de.ts", '<?xml version="1.0"?><TS/>', "xml"),
        ("bin/run", "#!/usr/bin/python3.12 -u\r\n", "python"),
        ("bin/run", "#!/usr/bin/env -S FOO=1 node --no-warnings\n", "javascript"),
        ("bin/run.sh", "#!/usr/bin/env python\n", "bash"),
        ("bin/run", "# python\n", None),
        ("py", "", None),
    ],
)
def test_language_of(path, text, name):
    found = language_of(path, text)
    assert (found and found.name) == name


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("shop/cart.py", "source"),
        ("shop/contest.py", "source"),
        ("shop/test/client.py", "source"),
        ("shop/testing.py", "source"),
        ("shop/test_cart.py", "test"),
        ("conftest.py", "test"),
        ("shop/tests/data.json", "test"),
        ("test/util.js", "test"),
        ("packages/a/test/util.ts", "test"),
        ("src/cart.spec.tsx", "test"),
        ("tests/README.md", "doc"),
        ("docs/index.rst", "doc"),
        ("requirements-dev.txt", "config"),
        ("ci.yml", "config"),
        ("unknown.thing", "source"),
    ],
)
def test_file_kind(path, kind):
    assert file_kind(path, language_of(path, "")) == kind


def test_manifests_are_known_by_the_end_of_their_path():
    for path in ("a/package.json", "requirements/dev.txt", "a/test-requirements.txt", "Pipfile"):
        assert manifest_reader(path), path
    for path in ("my-package.json", "requirements/old/notes.txt", "dev.txt", "a/mysetup.py"):
        assert manifest_reader(path) is None, path


def test_names_are_unique():
    assert all(language_named(language.name) is language for language in languages())
    assert language_named("klingon") is None


def run(code, folder):
    command = [sys.executable, "-c", "from theus.languages.registry import *\n" + code]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def test_a_new_folder_takes_over_from_a_plain_format(tmp_path):
    shutil.copytree(Path(theus.__file__).parent, tmp_path / "theus")
    folder = tmp_path / "theus/languages/zzz"
    folder.mkdir()
    (folder / "__init__.py").write_text(
        "from theus.languages.spec import Language\n"
        "LANGUAGES = (Language('outline', ('.org',), sections=lambda text: []),)\n"
    )
    assert run("print(language_of('a.org', '').name)", tmp_path) == "outline\n"


def test_listing_languages_loads_no_grammar(tmp_path):
    code = "import sys; languages(); print([m for m in sys.modules if 'tree_sitter' in m])"
    assert run(code, tmp_path) == "[]\n"


@pytest.mark.parametrize("language", languages(), ids=lambda language: language.name)
def test_all_that_a_language_names_can_be_loaded(language):
    for load, kind in [
        (language.syntax, Syntax),
        (language.modules, ModuleRules),
        (language.tests, testing.TestRules),
    ]:
        assert load is None or isinstance(load(), kind)
    for read in [*language.manifests.values(), *filter(None, [language.sections])]:
        with suppress(ManifestError):
            assert read("") == []
