import json
import re
from collections.abc import Iterator

from theus.entities.environment import declare_variable
from theus.entities.facts import At
from theus.entities.services import Start
from theus.entities.source import Source
from theus.frameworks.shell import Runs

_ESCAPE = re.compile(r"(?:#.*\n){0,3}?#[ \t]*escape[ \t]*=[ \t]*`", re.I)
_INSTRUCTION = re.compile(r"\s*+(?:ONBUILD\s+)?(\w+)\s", re.I)
_HEREDOC = re.compile(r"""(?<!\S)<<-?["']?([A-Za-z_]\w*)""")
_WORD = r"""(?:{0}.|\$\{{[^{{}}]*+\}}|"(?:{0}.|[^"])*+"?|'[^']*+'?|\S)++"""
# Files that are named after a Dockerfile and are none.
_LANGUAGES = ("", "dockerfile", "jinja")


def read(file: Source) -> None:
    if file.language not in _LANGUAGES:
        return
    escape = "`" if _ESCAPE.match(file.text) else "\\"
    words = re.compile(_WORD.format(re.escape(escape)))
    start: dict[str, str] = {}
    for instruction, line, text in _instructions(file.text, escape):
        if instruction in ("ENV", "ARG"):
            done = 0
            for found in words.finditer(text):
                line, done = line + text.count("\n", done, found.start()), found.start()
                name, has_value, _ = found[0].partition("=")
                is_plain = instruction == "ENV" and not has_value
                if not is_plain or not text[:done].strip():
                    declare_variable(file, name.strip("\"'"), line)
                # In `ENV NAME some text`, all the rest is the value.
                if is_plain:
                    break
        elif instruction == "FROM":
            start = {}
        elif instruction in ("ENTRYPOINT", "CMD"):
            start[instruction] = text
    if start:
        runs = Runs(file)
        for text in start.values():
            _read_command(runs, text)
        file.add(Start(At("", 1, 1), runs.files))


def _read_command(runs: Runs, text: str) -> None:
    try:
        words = json.loads(text)
    except (ValueError, RecursionError):
        words = None
    if isinstance(words, list):
        runs.read_words([str(word).encode(errors="replace").decode() for word in words])
    else:
        runs.read(text.replace("\n", " "))


def _instructions(text: str, escape: str) -> Iterator[tuple[str, int, str]]:
    """Each with its first line and its arguments, which keep their line breaks."""
    lines = [line.strip() for line in text.rstrip().removesuffix(escape).split("\n")]
    parts: list[str] = []
    heredocs: list[str] = []
    for number, line in enumerate(lines, 1):
        if heredocs:
            if line == heredocs[-1]:
                heredocs.pop()
        elif not line or line.startswith("#"):
            parts += [""] if parts else []
        else:
            parts.append(line.removesuffix(escape))
            if not line.endswith(escape):
                whole, first, parts = "\n".join(parts), number - len(parts) + 1, []
                if found := _INSTRUCTION.match(whole):
                    instruction = found[1].upper()
                    if instruction in ("RUN", "COPY", "ADD"):
                        heredocs = _HEREDOC.findall(whole)[::-1]
                    yield instruction, first, whole[found.end(1) :]
