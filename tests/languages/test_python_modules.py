import pytest

from tests.languages.vfs import target, vfs_of
from theus.languages.modules import Module
from theus.languages.python.modules import PythonModules


def project(name, *dependencies):
    return f"[project]\nname = '{name}'\ndependencies = {list(dependencies)}\n"


SHOP = """
    src/shop/__init__.py src/shop/cart.py src/shop/cart.pyi src/shop/fast.pyi src/shop/json.py
    src/shop/yaml.py src/shop/db/__init__.py src/shop/db.py src/shop/ext/redis.py
    tests/helpers.py tests/shop/test_cart.py tools/run.py tools/common.py tools/requests.py
    tools/parser.py tools/stripe.py docker/Dockerfile
"""


@pytest.mark.parametrize(
    ("importer", "module", "expected"),
    [
        ("src/shop/cart.py", ".", "src/shop/__init__.py"),
        ("src/shop/cart.py", ".json", "src/shop/json.py"),
        ("src/shop/db/__init__.py", "..cart", "src/shop/cart.py"),
        ("src/shop/ext/redis.py", ".", ("src/shop/ext",)),
        ("src/shop/cart.py", ".gone", None),
        ("src/shop/cart.py", ".....x", None),
        ("tests/shop/test_cart.py", "shop.cart", "src/shop/cart.py"),
        ("tests/shop/test_cart.py", "shop.fast", "src/shop/fast.pyi"),
        ("tests/shop/test_cart.py", "shop.db", "src/shop/db/__init__.py"),
        ("tests/shop/test_cart.py", "shop.ext.redis", "src/shop/ext/redis.py"),
        ("tests/shop/test_cart.py", "shop.gone", None),
        ("tests/shop/test_cart.py", "helpers", "tests/helpers.py"),
        ("tests/shop/test_cart.py", "tests.helpers", "tests/helpers.py"),
        ("tools/run.py", "common", "tools/common.py"),
        ("tools/run.py", "parser", "tools/parser.py"),
        ("tools/run.py", "requests", "pypi/requests"),
        ("tools/stripe.py", "stripe", "pypi/stripe"),
        ("src/shop/cart.py", "common", "pypi/common"),
        ("src/shop/cart.py", "json", "outside"),
        ("src/shop/cart.py", "__future__", "outside"),
        ("src/shop/cart.py", "distutils.core", "outside"),
        ("src/shop/cart.py", "yaml", "pypi/pyyaml"),
        ("src/shop/ext/cache.py", "redis", "pypi/redis"),
        ("src/shop/cart.py", "docker", "pypi/docker"),
        ("src/shop/cart.py", "psycopg2.extras", "pypi/psycopg2-binary"),
        ("src/shop/cart.py", "typing_extensions", "pypi/typing-extensions"),
        ("src/shop/cart.py", "google.cloud.storage.blob", "pypi/google-cloud-storage"),
        ("src/shop/cart.py", "google", "outside"),
    ],
)
def test_one_project(importer, module, expected):
    manifest = project("shop", "requests", "docker", "psycopg2-binary")
    assert target(vfs_of(SHOP, {"pyproject.toml": manifest}), importer, module) == expected


def test_a_src_layout_needs_no_manifest():
    assert target(vfs_of(SHOP), "tests/helpers.py", "shop") == "src/shop/__init__.py"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", "[tool.setuptools.packages.find]\nwhere = ['code']"),
        ("pyproject.toml", "[tool.poetry]\npackages = [{include = 'a', from = 'code'}]"),
        ("pyproject.toml", "[tool.hatch.build.targets.wheel]\npackages = ['code/a']"),
        ("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = 'code'"),
        ("setup.cfg", "[options]\npackage_dir =\n    =code"),
        ("setup.py", "setup(package_dir={'': 'code'})"),
    ],
)
def test_a_manifest_names_the_root(name, text):
    vfs = vfs_of("code/a/__init__.py", {name: text})
    assert target(vfs, "tests/test_a.py", "a") == "code/a/__init__.py"


def test_a_project_finds_itself_in_a_folder_that_no_manifest_names():
    vfs = vfs_of("backend/a/__init__.py", {"pyproject.toml": project("a")})
    assert target(vfs, "backend/a/b.py", "a") == "backend/a/__init__.py"


def test_a_monorepo():
    vfs = vfs_of(
        """api/app/__init__.py worker/app/__init__.py libs/core/src/core/__init__.py
        libs/core/tests/__init__.py libs/a/src/acme/a.py libs/b/src/acme/b.py
        fixtures/fake/requests/__init__.py""",
        {
            "api/pyproject.toml": project("api", "core", "requests"),
            "worker/setup.py": "setup(name='worker')",
            "libs/core/pyproject.toml": project("core"),
            "libs/a/pyproject.toml": project("acme-a"),
            "libs/b/pyproject.toml": project("acme-b"),
            "fixtures/fake/setup.py": "",
        },
    )
    assert target(vfs, "api/app/x.py", "app") == "api/app/__init__.py"
    assert target(vfs, "worker/app/x.py", "app") == "worker/app/__init__.py"
    assert target(vfs, "api/app/x.py", "core") == "libs/core/src/core/__init__.py"
    assert target(vfs, "api/app/x.py", "requests") == "pypi/requests"
    assert target(vfs, "api/app/x.py", "tests") != "libs/core/tests/__init__.py"
    assert target(vfs, "libs/a/src/acme/a.py", "acme.b") == "libs/b/src/acme/b.py"
    rules = PythonModules()
    acme = rules.locate(vfs, "api/app/x.py", "acme")
    assert rules.submodule(vfs, acme, "a") == Module("libs/a/src/acme/a.py")
    assert rules.submodule(vfs, acme, "c") is None


def test_only_a_script_imports_its_siblings_from_inside_a_package():
    script = "if __name__ == '__main__':\n    main()\n"
    vfs = vfs_of("a/__init__.py a/util.py a/plain.py", {"a/run.py": script})
    assert target(vfs, "a/run.py", "util") == "a/util.py"
    assert target(vfs, "a/plain.py", "util") == "pypi/util"


@pytest.mark.parametrize(
    "text", ["[", "project = 1\ntool = []", "[tool.setuptools.package-dir]\n'' = '../..'", "\0"]
)
def test_a_broken_manifest_changes_nothing(text):
    names = ("pyproject.toml", "setup.cfg", "setup.py", "Pipfile", "requirements.txt")
    vfs = vfs_of("src/a.py", dict.fromkeys(names, text))
    assert target(vfs, "x.py", "a") == "src/a.py"
    assert target(vfs, "x.py", "b") == "pypi/b"


def test_the_standard_library_depends_on_no_file():
    vfs = vfs_of(SHOP)
    assert target(vfs, "tools/run.py", "os.path") == "outside"
    assert vfs.asked == set()
