"""The packages that a Python project asks for, from each kind of manifest.

Invariant: a manifest is only read, `setup.py` included. Names are normalised as PEP 503 says.
"""

import ast
import configparser
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from theus.languages.manifests import parse_toml
from theus.languages.spec import Dependency, ManifestError

_REQUIREMENT = re.compile(r"\s*+([A-Za-z0-9][A-Za-z0-9._-]*+)\s*+(?:$|[\[(<>=!~;@,#]|--)")
_EGG = re.compile(r"[#&]egg=([A-Za-z0-9][A-Za-z0-9._-]*+)")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_LOCATION = re.compile(r"[-./\\~$]|[\w+.-]++[:/\\]|\S*\.(?:whl|zip|tar\.gz)$")
_ARCHIVES = (".whl", ".zip", ".tar.gz")
# A name where a manifest declares one: opening a string, a line or a setting's value.
_DECLARED = re.compile(r"""(?:^|["'=.;])[ \t]*+([A-Za-z0-9][\w.-]*+)""")
_SETUP_FIELDS = ("install_requires", "setup_requires", "tests_require", "extras_require")
_PIPFILE_SETTINGS = ("source", "requires", "scripts", "pipenv")


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def package_id(name: str) -> str:
    return f"pypi/{normalised(name)}"


def read_requirements(text: str) -> list[Dependency]:
    found = []
    continued = False
    for number, raw in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        line = _COMMENT.sub("", raw).strip()
        is_continuation, continued = continued, line.endswith("\\")
        line = line.removesuffix("\\")
        if not line or is_continuation:
            continue
        if name := _name(line):
            found.append(Dependency(package_id(name), number))
        elif not _LOCATION.match(line):
            raise ManifestError(f"line {number} is not a requirement")
    return found


def read_pyproject(text: str) -> list[Dependency]:
    document = parse_toml(text)
    lists = [
        _list(document, "build-system", "requires"),
        _list(document, "project", "dependencies"),
        _list(document, "tool", "uv", "dev-dependencies"),
    ]
    for groups in (
        ("project", "optional-dependencies"),
        ("dependency-groups",),
        ("tool", "pdm", "dev-dependencies"),
    ):
        lists += [_list(document, *groups, group) for group in table(document, *groups)]
    for environment in table(document, "tool", "hatch", "envs"):
        lists.append(_list(document, "tool", "hatch", "envs", environment, "dependencies"))
    names = [_name(item) for items in lists for item in items if isinstance(item, str)]
    poetry = ("tool", "poetry")
    names += _published(table(document, *poetry, "dependencies"))
    names += _published(table(document, *poetry, "dev-dependencies"))
    for group in table(document, *poetry, "group"):
        names += _published(table(document, *poetry, "group", group, "dependencies"))
    # An extra may ask for the project's other extras, and a member for other members.
    sources = table(document, "tool", "uv", "sources")
    local = [str(table(document, "project").get("name")), *(sources.keys() - _published(sources))]
    skipped = {"python", *map(normalised, local)}
    return _located(text, (name for name in names if name and normalised(name) not in skipped))


def read_pipfile(text: str) -> list[Dependency]:
    document = parse_toml(text)
    categories = [key for key in document if key not in _PIPFILE_SETTINGS]
    return _located(text, (name for key in categories for name in _published(table(document, key))))


def read_setup_cfg(text: str) -> list[Dependency]:
    settings = parse_ini(text)
    options = settings.get("options", {})
    values = [options.get(field, "") for field in _SETUP_FIELDS]
    values += settings.get("options.extras_require", {}).values()
    # On one line, `;` separates requirements; on several, it starts a marker.
    items = (item for value in values for item in value.split("\n" if "\n" in value else ";"))
    return _located(text, (name for item in items if (name := _name(item)) and not _marks(item)))


def read_setup_py(text: str) -> list[Dependency]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.removeprefix("\ufeff"))
    except SyntaxError as error:
        raise ManifestError(f"not valid Python at line {error.lineno or 1}") from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise ManifestError("not valid Python") from error
    assigned: dict[str, list[ast.expr]] = {}
    pending: list[ast.expr] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg in _SETUP_FIELDS:
            pending.append(node.value)
        elif isinstance(node, ast.Dict):
            for key, value in zip(node.keys, node.values, strict=True):
                if isinstance(key, ast.Constant) and key.value in _SETUP_FIELDS:
                    pending.append(value)
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name):
                assigned.setdefault(target.id, []).append(node.value)
    found = {
        (line, package_id(name))
        for line, item in _literal_lines(pending, assigned)
        if (name := _name(item))
    }
    return [Dependency(package, line) for line, package in sorted(found)]


def parse_ini(text: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text.removeprefix("\ufeff"))
    except configparser.Error as error:
        # The library's message quotes the line, which may hold a secret.
        raise ManifestError("not a valid INI file") from error
    return {
        section: {key.replace("-", "_"): value for key, value in parser[section].items()}
        for section in parser.sections()
    }


def table(document: dict[str, Any], *keys: str) -> dict[str, Any]:
    """The table at these keys; an empty one if it is absent."""
    for depth, key in enumerate(keys, 1):
        document = document.get(key, {})
        if not isinstance(document, dict):
            raise ManifestError(f"{'.'.join(keys[:depth])} is not a table")
    return document


def _list(document: dict[str, Any], *keys: str) -> list[Any]:
    items = table(document, *keys[:-1]).get(keys[-1], [])
    if not isinstance(items, list):
        raise ManifestError(f"{'.'.join(keys)} is not a list")
    return items


def _name(requirement: str) -> str | None:
    found = _REQUIREMENT.match(requirement) or _EGG.search(requirement)
    return found[1] if found and not found[1].endswith(_ARCHIVES) else None


def _marks(item: str) -> bool:
    """Whether this is an environment marker, which compares with a quoted value."""
    return ";" not in item and ('"' in item or "'" in item)


def _published(versions: dict[str, Any]) -> list[str]:
    return [
        name
        for name, version in versions.items()
        if _name(name) == name
        and not (isinstance(version, dict) and version.keys() & {"path", "workspace"})
    ]


def _located(text: str, names: Iterable[str]) -> list[Dependency]:
    """Each package at the line that declares it, since the parsers keep no positions."""
    declaring: dict[str, int] = {}
    anywhere: dict[str, int] = {}
    section = key = ""
    for number, raw in enumerate(text.split("\n"), 1):
        line = _COMMENT.sub("", raw).strip()
        if line.startswith("["):
            section, key = line, ""
            line = "." + line.rpartition(".")[2]
        elif setting := re.match(r"[\w.-]++(?=[ \t]*+=(?!=))", line):
            key = setting[0]
        declares = re.search("dependenc|require|packages", section + key)
        for name in _DECLARED.findall(line):
            (declaring if declares else anywhere).setdefault(package_id(name), number)
    lines = anywhere | declaring
    found = {(lines.get(package, 1), package) for package in map(package_id, names)}
    return [Dependency(package, line) for line, package in sorted(found)]


def _literal_lines(
    pending: list[ast.expr], assigned: dict[str, list[ast.expr]]
) -> Iterator[tuple[int, str]]:
    """The strings in these expressions, through lists, dicts, `+` and variables."""
    while pending:
        match node := pending.pop():
            case ast.Constant(value=str(value)):
                yield from enumerate(value.split("\n"), node.lineno)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                pending += items
            case ast.Dict(values=items):
                pending += items
            case ast.Call(func=ast.Name(id="dict"), keywords=keywords):
                pending += [keyword.value for keyword in keywords]
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                pending += [left, right]
            case ast.IfExp(body=left, orelse=right):
                pending += [left, right]
            case ast.Starred(value=inner):
                pending.append(inner)
            case ast.Name(id=name):
                pending += assigned.pop(name, [])
