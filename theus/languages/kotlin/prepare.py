"""Rewrite what the grammar cannot read. Every line stays in its place."""

import re
from collections.abc import Callable

_MAX_LINE = 1000
_BRACES = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|//.*|[{}]""")
_DECLARES = re.compile(r"\s*(?:@?\w+\s+){0,5}?(?:fun|va[lr]|class|object|init|constructor)\b")
_REWRITES: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = (
    # Context parameters and receivers.
    (
        re.compile(
            r"(?m)^([ \t]*)context\([^()\n]{1,200}\)(?=\s+(?:[a-z]+ ){0,5}(?:fun|va[lr]|class)\b)"
        ),
        r"\1",
    ),
    # The guard of a branch of `when`.
    (re.compile(r"(?m)^([ \t]*!?is [\w.<>*?]{1,200}) if ([^\n]{1,200}? ->)"), r"\1, \2"),
    # A primary constructor, or a cast, must start on the line of what it follows.
    (
        re.compile(
            r"(\bclass \w+(?:<[^\n/]{1,200}>)?)(\s{1,80})"
            r"((?:(?:@[\w.:]+(?:\([^()\n]{0,200}\))?|p\w+|internal|actual)\s{1,80}){0,6})constructor\("
        ),
        lambda found: " ".join(found[0].split()) + "\n" * found[0].count("\n"),
    ),
    (re.compile(r"(?<=[\w)\]])(\r?\n[ \t]{1,80})(as\??) (?=[A-Z])"), r" \2\1"),
    # A line that starts with a parenthesis is no call of the line before.
    (
        re.compile(r"(?m)^(?!.*\b(?:if|for|while) \()(.*[)}])(?=(?:\r?\n){1,3}[ \t]{0,80}\()"),
        r"\1;",
    ),
    # Unless it is ended, a class with annotations may be read as an expression.
    (re.compile(r"(?m)^}(?=(?:\r?\n){2,9}(?!else|catch|finally|while)[@/a-z]|\s{0,9}\Z)"), "};"),
    # Words that are modifiers only before a declaration.
    (
        re.compile(
            r'(?<![\w.`@$"])(?<!fun )(?<!va[lr] )(open|sealed|enum|annotation|final|abstract'
            r"|override|const|internal|operator|infix|inline|external)(?=\(|[?!]{0,2}\.\w| =)"
        ),
        r"`\1`",
    ),
    (re.compile(r"\.\.<"), ".. "),
    (re.compile(r'(?<=[\s(=])\${2,8}(?=")'), ""),
)


def prepare(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return "\n".join(
        _end_members(line) if "}" in line and "{" in line and len(line) < _MAX_LINE else line
        for line in text.split("\n")
    )


def _end_members(line: str) -> str:
    """In a body that is written on one line, the grammar wants the last member ended."""
    opened, ends = [], []
    for found in _BRACES.finditer(line):
        if found[0] == "{":
            opened.append(found.end())
        elif found[0] == "}" and opened and _DECLARES.match(line, opened.pop()):
            ends.append(found.start())
    for end in reversed(ends):
        if not line[:end].rstrip().endswith(";"):
            line = f"{line[:end].rstrip()}; {line[end:]}"
    return line
