"""The files that an instruction file takes in with `@path`, as Claude Code reads them."""

import re

from theus.text.decoding import decode

# Fences, code spans and comments are matched too, so that what is in them is passed over.
_IMPORT = re.compile(
    r"^[ \t]*+(```|~~~)(?s:.*?)(?:^[ \t]*+\1|\Z)|`[^`\n]*+`|<!--(?s:.*?)(?:-->|\Z)"
    r"|(?<!\S)@(?P<name>[\w.~/](?:\\ |[^\s\0]){0,300})",
    re.MULTILINE,
)


def imported_names(path: str) -> list[str]:
    """As they are written. One that cannot be read has none, and is reported when it is read."""
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError:
        return []
    # Every query comes through here, so only a wide encoding pays for detection.
    text = decode(data, None if b"\0" in data else "utf-8")
    names = (found["name"] for found in _IMPORT.finditer(text) if found["name"])
    return list(dict.fromkeys(name.replace("\\ ", " ").rstrip(".,;:)") for name in names))
