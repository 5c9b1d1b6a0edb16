"""Python."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="python",
        suffixes=(".py", ".pyi", ".pyw", ".wsgi"),
        filenames=("SConstruct", "SConscript"),
        interpreters=("python", "pythonw", "pypy", "uv"),
        test_names=("test_*.py", "*_test.py", "*_tests.py", "tests.py", "conftest.py"),
        constructor="__init__",
        syntax=lazy("python.syntax:SYNTAX"),
        modules=lazy("python.modules:PythonModules"),
        exposure=lazy("python.exposure:PythonExposure"),
        tests=lazy("python.tests:PythonTests"),
        manifests={
            "pyproject.toml": lazy("python.manifests:read_pyproject"),
            "Pipfile": lazy("python.manifests:read_pipfile"),
            "setup.cfg": lazy("python.manifests:read_setup_cfg"),
            "setup.py": lazy("python.manifests:read_setup_py"),
            "requirements*.txt": lazy("python.manifests:read_requirements"),
            "requirements*.in": lazy("python.manifests:read_requirements"),
            "*[-_.]requirements.txt": lazy("python.manifests:read_requirements"),
            "requirements/*.txt": lazy("python.manifests:read_requirements"),
            "requirements/*.in": lazy("python.manifests:read_requirements"),
        },
    ),
)
