"""What a project's files say of how its tests are run: pytest's settings, or Django's runner."""

import re
from configparser import Error, RawConfigParser
from fnmatch import fnmatchcase
from typing import NamedTuple

from theus.languages.folders import child, upward
from theus.languages.manifests import Settings, parse_toml, section
from theus.languages.spec import ManifestError
from theus.languages.testing import RunnerSettings

# In the order in which pytest tries them, each with its sections.
_FILES: dict[str, list[tuple[str, ...]]] = {
    "pytest.toml": [("pytest",)],
    ".pytest.toml": [("pytest",)],
    "pytest.ini": [("pytest",)],
    ".pytest.ini": [("pytest",)],
    "pyproject.toml": [("tool", "pytest", "ini_options"), ("tool", "pytest")],
    "tox.ini": [("pytest",)],
    "setup.cfg": [("tool:pytest",)],
}
_MAY_ASK_FOR_PYTEST = (
    *("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile", "requirements.txt"),
    *(
        f"requirements{name}.txt"
        for name in ("-dev", "_dev", ".dev", "-test", "/dev", "/test", "/local")
    ),
)
_STARTS_DJANGO = re.compile(r"^\s*(from|import) django\b", re.MULTILINE)


class Runner(NamedTuple):
    files: tuple[str, ...] = ()
    classes: tuple[str, ...] = ("Test",)
    functions: tuple[str, ...] = ("test",)
    has_doctests: bool = False
    # If Django runs them: the folder that its labels start from.
    django_root: str | None = None

    def takes_file(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        return any(
            fnmatchcase(f"/{path}", f"*/{g}") if "/" in g else fnmatchcase(name, g)
            for g in self.files
        )


def is_named(label: str, patterns: tuple[str, ...]) -> bool:
    """pytest takes each as a prefix, or else as a glob."""
    return label.startswith(patterns) or any(fnmatchcase(label, each) for each in patterns)


def runner_for(settings: RunnerSettings, folder: str) -> Runner:
    for above in upward(folder):
        if (options := settings.cached(_pytest_options, above)) is not None:
            default = Runner()
            return Runner(
                _listed(options.get("python_files")),
                _listed(options.get("python_classes")) or default.classes,
                _listed(options.get("python_functions")) or default.functions,
                "--doctest-modules" in _listed(options.get("addopts")),
            )
    if any(settings.cached(_uses_pytest, above) for above in upward(folder)):
        return Runner()
    roots = (above for above in upward(folder) if settings.cached(_starts_django, above))
    return Runner(django_root=next(roots, None))


def _pytest_options(settings: RunnerSettings, folder: str) -> Settings | None:
    for name, places in _FILES.items():
        if settings.exists(path := child(folder, name)):
            parsed = _parsed(name, settings.text(path))
            options = next(filter(None, (section(parsed, *place) for place in places)), {})
            if options or "pytest" in name:
                return options
    return None


def _parsed(name: str, text: str) -> Settings:
    parser = RawConfigParser(strict=False)
    try:
        if name.endswith(".toml"):
            return parse_toml(text)
        parser.read_string(text)
    except (Error, ManifestError):
        # The runner stops at it too, and says why.
        return {}
    return {title: dict(parser[title]) for title in parser.sections()}


def _listed(value: object) -> tuple[str, ...]:
    return tuple(map(str, value)) if isinstance(value, list) else tuple(str(value or "").split())


def _uses_pytest(settings: RunnerSettings, folder: str) -> bool:
    texts = (settings.text(child(folder, name)) for name in _MAY_ASK_FOR_PYTEST)
    return settings.exists(child(folder, "conftest.py")) or any("pytest" in text for text in texts)


def _starts_django(settings: RunnerSettings, folder: str) -> bool:
    scripts = (settings.text(child(folder, name)) for name in ("manage.py", "runtests.py"))
    return any(map(_STARTS_DJANGO.search, scripts))
