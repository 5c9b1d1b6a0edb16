"""Node ids. They are built here alone, and lose nothing: two things never share one."""

from theus.model.paths import shown


def file_id(path: str) -> str:
    return f"file:{_escape(path)}"


def symbol_prefix(path: str) -> str:
    return f"symbol:{_escape(path)}::"


def symbol_id(path: str, key: str) -> str:
    """`key` is the qualified name within the file, with `~2` on a second of that name."""
    return symbol_prefix(path) + key.replace("%", "%25")


def entity_id(kind: str, name: str) -> str:
    return f"entity:{kind}:{_escape(name)}"


def _escape(text: str) -> str:
    return shown(text.replace("%", "%25"))
