"""Python."""

from typing import TYPE_CHECKING

from theus.languages.python import manifests
from theus.languages.spec import Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax
    from theus.languages.testing import TestRules


def _syntax() -> "Syntax":
    from theus.languages.python.syntax import SYNTAX

    return SYNTAX


def _tests() -> "TestRules":
    from theus.languages.python.tests import PythonTests

    return PythonTests()


def _modules() -> "ModuleRules":
    from theus.languages.python.modules import PythonModules

    return PythonModules()


LANGUAGES = (
    Language(
        name="python",
        suffixes=(".py", ".pyi", ".pyw", ".wsgi"),
        filenames=("SConstruct", "SConscript"),
        interpreters=("python", "pythonw", "pypy", "uv"),
        test_names=("test_*.py", "*_test.py", "*_tests.py", "tests.py", "conftest.py"),
        constructor="__init__",
        syntax=_syntax,
        modules=_modules,
        tests=_tests,
        manifests={
            "pyproject.toml": manifests.read_pyproject,
            "Pipfile": manifests.read_pipfile,
            "setup.cfg": manifests.read_setup_cfg,
            "setup.py": manifests.read_setup_py,
            "requirements*.txt": manifests.read_requirements,
            "requirements*.in": manifests.read_requirements,
            "*[-_.]requirements.txt": manifests.read_requirements,
            "requirements/*.txt": manifests.read_requirements,
            "requirements/*.in": manifests.read_requirements,
        },
    ),
)
