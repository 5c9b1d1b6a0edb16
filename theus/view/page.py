"""Put the graph, the scripts and the styles into one HTML file.

Invariant: the repository's text is in the page only as base64, so none of it can be read as markup,
and the page's policy lets nothing run or load but what is hashed here.
"""

import gzip
import os
import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template

import msgspec

from theus.repomap.atlas import Atlas
from theus.view.columns import columns_of

# By which a page is known again, that of any release.
PAGE_START = re.compile(rb"<!doctype html>.*script-src 'sha256-.*<title>Theus</title>", re.DOTALL)
# The file of that name in the npm package `cytoscape`, unchanged.
_LIBRARY = "cytoscape-3.35.1.min.js"
# They share one scope, in this order.
_SCRIPTS = (
    *("dom", "graph", "words", "scenes", "layout", "canvas"),
    *("card", "search", "filters", "route", "app"),
)


def page_of(atlas: Atlas, root: str) -> bytes:
    name = os.fsencode(os.path.basename(root)).decode(errors="replace") or "/"
    data = gzip.compress(msgspec.json.encode(columns_of(atlas, name)), 5, mtime=0)
    library, style = _read("vendor", _LIBRARY), _read("web", "style.css")
    script = "\n".join(['"use strict";', *(_read("web", f"{each}.js") for each in _SCRIPTS)])
    policy = (
        f"default-src 'none'; script-src {_hash(library)} {_hash(script)}; "
        f"style-src {_hash(style)}; base-uri 'none'; form-action 'none'"
    )
    page = Template(_read("web", "page.html")).substitute(
        policy=policy,
        style=style,
        data=b64encode(data).decode(),
        licence=_read("vendor", "cytoscape-LICENSE.txt"),
        library=library,
        script=script,
    )
    return page.encode()


def _read(folder: str, name: str) -> str:
    # As text: a browser turns CRLF into LF before it hashes.
    return (files("theus.view") / folder / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
