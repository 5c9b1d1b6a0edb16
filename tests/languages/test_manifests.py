import pytest

from theus.languages.registry import manifest_reader
from theus.languages.spec import ManifestError

PYPROJECT = """\
[project]
name = "shop"
keywords = ["flask"]
dependencies = [
    # "old",
    "Flask[async]>=3; python_version > '3'",
    "zope.interface @ https://example.invalid/z.zip",
]
[project.optional-dependencies]
all = ["shop[db]", "Py_YAML", "member"]
[dependency-groups]
dev = ["pytest", {include-group = "lint"}]
[tool.uv.sources]
member = {workspace = true}
"""
POETRY = """\
[tool.poetry.dependencies]
python = "^3.11"
httpx = {version = "*"}
core = {path = "../core"}
[tool.poetry.group.dev.dependencies]
"ruamel.yaml" = "*"
[tool.poetry.dependencies.rich]
version = "*"
"""
REQUIREMENTS = """\
# pinned
-r base.txt
Django==5.0 \\
    --hash=sha256:abc
-e git+https://example.invalid/x.git#egg=my_lib
./local
wheels/a-1.whl
https://example.invalid/b.zip
six  # old
"""
SETUP_CFG = """\
[metadata]
description = 100% click
[options]
install_requires =
    click>=8
    tomli; python_version < "3.11"
tests_require = mock; python_version < "3"
[options.extras_require]
docs = sphinx; furo
"""
SETUP_PY = """\
raise SystemExit("never run")
BASE = ["requests>=2"]
BASE += ["idna"]
setup(
    keywords=["web"],
    install_requires=BASE + ["six"] + read("more.txt"),
    extras_require={"fast": ["orjson"]},
)
"""
PIPFILE = '[[source]]\nname = "main"\n[packages]\nflask = "*"\n[dev-packages]\nmypy = "*"\n'
PACKAGE_JSON = """\
{
  "scripts": {"vite": "vite {"},
  "dependencies": {
    "@scope/ui": "^1",
    "core": "workspace:*"
  },
  "devDependencies": {"vite": "5"}
}
"""


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("pyproject.toml", PYPROJECT, "flask:6 zope-interface:7 py-yaml:10 pytest:12"),
        ("pyproject.toml", POETRY, "httpx:3 ruamel-yaml:6 rich:7"),
        ("pyproject.toml", "", ""),
        ("requirements.txt", REQUIREMENTS, "django:3 my-lib:5 six:9"),
        ("setup.cfg", SETUP_CFG, "click:5 tomli:6 mock:7 furo:9 sphinx:9"),
        ("setup.py", SETUP_PY, "requests:2 idna:3 six:6 orjson:7"),
        ("setup.py", "a = a + ['six']\nsetup(install_requires=a)", "six:1"),
        ("Pipfile", PIPFILE, "flask:4 mypy:6"),
        ("package.json", PACKAGE_JSON, "@scope/ui:4 vite:7"),
    ],
)
def test_packages_and_lines_however_the_file_is_saved(path, text, expected):
    ecosystem = "npm" if path == "package.json" else "pypi"
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        found = [f"{package}:{line}" for package, line in manifest_reader(path)(saved)]
        assert found == [f"{ecosystem}/{item}" for item in expected.split()]


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("pyproject.toml", "[project", "not valid TOML"),
        ("pyproject.toml", "project = 1", "project is not a table"),
        ("pyproject.toml", "[project]\ndependencies = 'a'", "project.dependencies is not a list"),
        pytest.param("Pipfile", "a = " + "[" * 5000, "TOML", id="deep-toml"),
        ("requirements.txt", "six\nthe system must be fast", "line 2"),
        ("setup.cfg", "no section", "INI"),
        ("setup.py", "print 'old'", "not valid Python"),
        ("setup.py", "\0", "not valid Python"),
        ("package.json", "{", "not valid JSON"),
        ("package.json", "[]", "not a JSON object"),
        ("package.json", '{"dependencies": ["a"]}', "not an object"),
        pytest.param("package.json", "[" * 200_000, "JSON", id="deep-json"),
    ],
)
def test_a_malformed_manifest_says_why(path, text, reason):
    with pytest.raises(ManifestError, match=reason):
        manifest_reader(path)(text)
