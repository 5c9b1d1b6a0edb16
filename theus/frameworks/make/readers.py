import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from theus.entities.commands.facts import Task, TaskFiles
from theus.entities.facts import At
from theus.entities.source import Source
from theus.extract.documentation import summary
from theus.frameworks.shell import MAKE, Runs

_MODIFIERS = r"(?:(?:export|override|private)\s+){0,3}"
_ASSIGNMENT = re.compile(rf"\s*+{_MODIFIERS}([^\s:=#?+!]++)\s*+(:{{0,3}}|[?+!])=(.*)")
_DEFINE = re.compile(rf"\s*+{_MODIFIERS}define\s")
_CONDITION = re.compile(r"\s*+(?:ifn?eq|ifn?def|else|endif)(?![\w:.-])")
_DIRECTIVE = re.compile(r"(-?include|sinclude|export|unexport|vpath|undefine)\s+(?!:)(.*)")
_RULE = re.compile(r"((?:\\.|[^:=;\\])++)::?(.*)")
_REFERENCE = re.compile(r"\$(?:\(([^$()]*+)\)|\{([^${}]*+)\})")
_NAME = re.compile(r"[\w.][\w./:@+-]*")
# Special targets, suffix rules, object files, and the usual name of an empty prerequisite.
_NO_COMMAND = re.compile(r"\.[A-Z_]+|\.\w+\.\w{1,3}|\.(?:\w|cc|cpp|sh)|.*\.(?:o|lo|obj)|FORCE")
_KNOWN = {"MAKE": "make", "CURDIR": ".", "PWD": ".", "shell pwd": ".", "SHELL": "sh"}
_KNOWN |= {"PYTHON": "python", "NODE": "node"}
# Stands for what is known only when Make runs.
_UNKNOWN = "\x01"
_MAX_NESTING, _MAX_VALUE, _MAX_LINE, _MAX_TARGETS = 5, 2000, 20_000, 100


@dataclass
class _Rule:
    line: int
    end_line: int
    prerequisites: str
    doc: str
    recipe: list[str] = field(default_factory=list)


def read(file: Source) -> None:
    makefile = _Makefile(file)
    for name, rules in makefile.rules.items():
        runs, needs = Runs(file), []
        for rule in rules:
            needs += (before := makefile.names(rule.prerequisites))
            for line in rule.recipe:
                command = makefile.expanded(line).replace("$<", before[0] if before else "", 2)
                runs.read(command.lstrip(f"@+- \t{_UNKNOWN}"))
        main = next((rule for rule in rules if rule.recipe), rules[-1])
        doc = summary(next((rule.doc for rule in rules if rule.doc), makefile.docs.get(name, "")))
        calls = (*((MAKE, "", each) for each in needs), *runs.calls)
        files = tuple(file.place(each) for each in needs if each not in makefile.rules)
        at = At("", main.line, main.end_line)
        file.add(Task(at, MAKE, "make", name, "-C", doc, tuple(runs.files), files, calls))


class _Makefile:
    def __init__(self, file: Source) -> None:
        self._file, self._variables = file, dict(_KNOWN)
        # Variables that hold each other could grow without end.
        self._room = 1_000_000 + 10 * len(file.text)
        self.rules: dict[str, list[_Rule]] = {}
        # From comments of the form `## name: what it does`.
        self.docs: dict[str, str] = {}
        rule, doc, defining = None, "", 0
        for first, last, line in _logical_lines(file.text):
            if defining or _DEFINE.match(line):
                defining += bool(_DEFINE.match(line)) - (line.split()[:1] == ["endef"])
            elif line.startswith("\t"):
                if rule and line.strip():
                    rule.recipe.append(line)
                    rule.end_line = last
            elif line.lstrip().startswith("#") or not line.strip():
                doc = self._comment(line.strip(), doc)
            elif not _CONDITION.match(line):
                rule = self._statement(line.strip(), first, last, doc)
                doc = doc if line.startswith(".PHONY") else ""

    def expanded(self, text: str) -> str:
        for _ in range(_MAX_NESTING):
            if "$" in text and len(text) < _MAX_LINE:
                text = _REFERENCE.sub(self._value, text)
        return text[:_MAX_LINE]

    def _value(self, reference: re.Match[str]) -> str:
        value = self._variables.get(reference[1] or reference[2], _UNKNOWN)
        self._room -= len(value)
        if self._room < 0:
            self._file.lose("its variables grow too large to expand")
        return value if self._room >= 0 else _UNKNOWN

    def names(self, text: str) -> list[str]:
        words = self.expanded(text).replace("\\:", ":").split()
        return [word for word in words if _NAME.fullmatch(word)]

    def _comment(self, line: str, above: str) -> str:
        if not line.startswith("##") or line.startswith(("##@", "###")):
            return ""
        text = line[2:].strip()
        if found := re.fullmatch(r"([a-z][\w/:.-]*) ?: +(.+)", text):
            self.docs[found[1]] = text = found[2]
        return f"{above} {text}"[:_MAX_VALUE]

    def _statement(self, line: str, first: int, last: int, doc: str) -> _Rule | None:
        code, _, comment = line.partition("#")
        if found := _ASSIGNMENT.match(code):
            name, operator, value = found.groups()
            before = self._variables.get(name, "") if operator == "+" else ""
            value = f"{before} {self.expanded(value) if ':' in operator else value}".strip()
            is_known = operator != "!" and len(value) <= _MAX_VALUE
            if name not in _KNOWN:
                self._variables[name] = value if is_known else _UNKNOWN
        elif found := _DIRECTIVE.match(code):
            for path in self.expanded(found[2]).split() if "include" in found[1] else ():
                path = posixpath.join(posixpath.dirname(self._file.path), path)
                self._file.add(TaskFiles(At("", first, last), posixpath.normpath(path)))
        elif found := _RULE.match(self.expanded(code)):
            doc = comment[1:].strip() if comment.startswith("#") else doc
            if found[1].strip() == ".PHONY" and len(names := self.names(found[2])) == 1 and doc:
                self.docs[names[0]] = doc
            return self._rule(found[1], found[2], _Rule(first, last, "", doc))
        return None

    def _rule(self, targets: str, rest: str, rule: _Rule) -> _Rule | None:
        prerequisites, _, recipe = rest.partition(";")
        # A variable for the target, or a static pattern rule.
        if "=" in prerequisites or "%" in prerequisites or "(" in targets:
            return None
        rule.prerequisites, rule.recipe = prerequisites, [recipe] if recipe.strip() else []
        names = [name for name in self.names(targets) if not _NO_COMMAND.fullmatch(name)]
        if len(names) > _MAX_TARGETS:
            self._file.lose(f"line {rule.line} has more than {_MAX_TARGETS} targets")
        for name in names[:_MAX_TARGETS]:
            self.rules.setdefault(name, []).append(rule)
        return rule


def _logical_lines(text: str) -> Iterator[tuple[int, int, str]]:
    parts: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield number - len(parts) + 1, number, " ".join(parts)
            parts = []
