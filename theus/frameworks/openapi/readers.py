import re
from urllib.parse import unquote

from theus.entities.documents import Item, read_document
from theus.entities.routes.described import Described
from theus.entities.routes.facts import METHODS
from theus.entities.source import Source
from theus.text.urls import split_origin

_VERSION = re.compile(r"""(?:openapi|swagger)["']?\s*:\s*["']?\d""")
_VARIABLE = re.compile(r"\{([^{}]*)\}")
_MAX_SERVERS, _MAX_DOC = 8, 300


def read(file: Source) -> None:
    if not _VERSION.search(file.text):
        return
    document = read_document(file)
    if not document.get("openapi").text and not document.get("swagger").text:
        return
    usual = _prefixes(document) or (document.get("basePath").text,)
    for path, written in document.get("paths").entries.items():
        if not path.startswith("/"):
            continue
        item = _followed(document, written)
        for method in METHODS:
            if operation := item.get(method.lower()):
                prefixes = _prefixes(operation) or _prefixes(item) or usual
                told = (operation.get("summary"), operation.get("description"), item.get("summary"))
                doc = next((each.text for each in told if each.text), "")
                doc = doc.strip().partition("\n")[0][:_MAX_DOC]
                file.add(Described(operation.at, method, prefixes, split_origin(path)[1], doc))


def _followed(document: Item, item: Item) -> Item:
    pointer = item.get("$ref").text
    if not pointer.startswith("#/"):
        return item
    keys = unquote(pointer[2:]).split("/")
    return document.get(*(key.replace("~1", "/").replace("~0", "~") for key in keys))


def _prefixes(holder: Item) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_prefix, holder.get("servers").items[:_MAX_SERVERS])))


def _prefix(server: Item) -> str:
    url = _VARIABLE.sub(
        lambda found: server.get("variables", found[1], "default").text, server.get("url").text
    )
    host, path = split_origin(url)
    first, _, rest = path.partition("/")
    # Some leave the scheme out.
    return rest if host is None and ("." in first or ":" in first) else path
