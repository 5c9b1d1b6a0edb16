"""Take prose and the C preprocessor's lines out of a module, keeping every line in its place."""

import re

_DIRECTIVE = re.compile(
    r"# *(if|ifdef|ifndef|elif|else|endif|define|undef|include|error|warning)\b"
)
# What may follow its like: the start of an import or a declaration, or a list's next entry.
_REPEATABLE = re.compile(r"(?!module\b)[\w(]|\s+,")


def without_prose(path: str, text: str) -> str:
    """In a literate module, code is marked with `>` or lies in a `code` environment."""
    if not path.lower().endswith(".lhs"):
        return text
    lines, inside = [], False
    for line in text.split("\n"):
        inside = inside and not line.startswith("\\end{code}")
        marked = line[1:].removeprefix(" ") if line.startswith(">") else ""
        lines.append(line if inside else marked)
        inside = inside or line.startswith("\\begin{code}")
    return "\n".join(lines)


def without_directives(text: str) -> str:
    """A later branch stays only if it can follow the first, as half an expression cannot."""
    if "#" not in text:
        return text
    lines = text.split("\n")
    # For each open condition, whether its branch is kept. None until that branch has code.
    kept: list[bool | None] = []
    continued = False
    for number, line in enumerate(lines):
        directive = None if continued else _DIRECTIVE.match(line)
        if continued or directive:
            lines[number], continued = "", line.rstrip().endswith("\\")
            word = directive[1] if directive else ""
            if word.startswith("if"):
                kept.append(True)
            elif word in ("elif", "else", "endif"):
                kept[-1:] = [] if word == "endif" else [None]
        elif kept and line.strip() and not line.lstrip().startswith(("--", "{-#")):
            kept = [bool(_REPEATABLE.match(line)) if one is None else one for one in kept]
            if not all(kept):
                lines[number] = ""
    return "\n".join(lines)
