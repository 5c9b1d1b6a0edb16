import posixpath
import re

from theus.entities.commands.facts import Program, Task
from theus.entities.documents import read_document
from theus.entities.facts import At
from theus.entities.source import Source
from theus.extract.documentation import summary
from theus.frameworks.shell import NPM, Runs, module_places, script_places
from theus.languages.manifests import section
from theus.text.toml import read_toml

_TABLES = ("project.scripts", "project.gui-scripts", "tool.poetry.scripts")
_ENTRY = re.compile(r"\s*([\w.]+)\s*:\s*(\w+)")
_LINE = re.compile(r"""[ \t]*+(?:\[([^\]]*+)\]|["']?([^\s"'=#]++)["']?[ \t]*+=)""")
# A script may set variables, and no node holds a variable's value.
_VALUE = re.compile(r"""(?<![\w-])(\w++)=(?:"[^"]*+"|'[^']*+'|[^\s;&|])++""")


def read(file: Source) -> None:
    if file.path.endswith(".json"):
        _node_manifest(file)
    else:
        _python_manifest(file)


def _node_manifest(file: Source) -> None:
    manifest = read_document(file)
    scripts = manifest.get("scripts").entries
    for name, script in scripts.items():
        # Keys such as "//" stand in for the comments that JSON lacks.
        if script.text and re.match(r"[\w.@]", name):
            runs = Runs(file)
            runs.read(script.text)
            hooks = [(NPM, "", when + name) for when in ("pre", "post") if when + name in scripts]
            doc, calls = summary(_VALUE.sub(r"\1=…", script.text)), (*runs.calls, *hooks)
            files = tuple(runs.files)
            file.add(Task(script.at, NPM, "npm run", name, "--prefix", doc, files, (), calls))
    installed, package = manifest.get("bin"), posixpath.basename(manifest.get("name").text)
    for name, target in (installed.entries or {package: installed}).items():
        if name and target.text:
            file.add(Program(target.at, name, tuple(script_places(file, "", target.text))))


def _python_manifest(file: Source) -> None:
    try:
        manifest = read_toml(file.text)
    except ValueError as error:
        file.lose(f"its scripts were not read: {error}")
        return
    lines = _lines_of_keys(file.text)
    for table in _TABLES:
        for name, target in section(manifest, *table.split(".")).items():
            if isinstance(target, dict):
                target = target.get("reference") or target.get("callable")
            if name and isinstance(target, str):
                found = _ENTRY.match(target)
                places = module_places(file, "", *found.groups()) if found else [file.place(target)]
                line = lines.get(f"{table}.{name}") or lines.get(table, 1)
                file.add(Program(At("", line, line), name, tuple(places)))


def _lines_of_keys(text: str) -> dict[str, int]:
    """`tomllib` keeps no lines."""
    lines: dict[str, int] = {}
    table = ""
    for number, line in enumerate(text.split("\n"), 1):
        if (found := _LINE.match(line)) and found[2]:
            lines.setdefault(f"{table}.{found[2]}".lstrip("."), number)
        elif found:
            table = found[1].strip()[:200]
    return lines
