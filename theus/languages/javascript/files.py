"""Which file a path means, when its suffix is left out or is that of the compiled file.

Invariant: code wins over a declaration file that describes it, except for an importer that is
itself a declaration file.
"""

from enum import Enum

from theus.languages.folders import child
from theus.languages.modules import Vfs

_TYPED = (".ts", ".tsx", ".mts", ".cts")
_UNTYPED = (".js", ".jsx", ".mjs", ".cjs")
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_OTHERS = (".json", ".vue", ".svelte")
_COMPILED_FROM = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".ts", ".jsx", ".d.ts"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}


class Dialect(Enum):
    """A kind of importer, with the suffixes that it tries, in order."""

    TYPED = (*_TYPED, *_UNTYPED, *_DECLARATIONS, *_OTHERS)
    UNTYPED = (*_UNTYPED, *_TYPED, *_DECLARATIONS, *_OTHERS)
    DECLARATION = (*_DECLARATIONS, *_TYPED, *_UNTYPED, *_OTHERS)


def dialect_of(path: str) -> Dialect:
    if path.endswith(_DECLARATIONS):
        return Dialect.DECLARATION
    return Dialect.TYPED if path.endswith(_TYPED) else Dialect.UNTYPED


def without_suffix(path: str) -> str:
    for suffix in Dialect.DECLARATION.value:
        if path.endswith(suffix):
            return path.removesuffix(suffix)
    return path


def file_at(vfs: Vfs, path: str, dialect: Dialect) -> str | None:
    """The file with this path, give or take its suffix."""
    if not path:
        return None
    stem, dot, suffix = path.rpartition(".")
    if sources := _COMPILED_FROM.get(dot + suffix):
        options = [stem + source for source in dialect.value if source in sources]
    else:
        options = [path + suffix for suffix in dialect.value]
        # A name with no suffix is more often a script or a folder's namesake than the module.
        options.insert(0 if dot and "/" not in suffix else len(options), path)
    return next(filter(vfs.is_file, options), None)


def index_of(vfs: Vfs, folder: str, dialect: Dialect) -> str | None:
    if folder and not vfs.is_folder(folder):
        return None
    return file_at(vfs, child(folder, "index"), dialect)


def file_or_index(vfs: Vfs, path: str, dialect: Dialect) -> str | None:
    return file_at(vfs, path, dialect) or index_of(vfs, path, dialect)
