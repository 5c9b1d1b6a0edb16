"""Tell the supporting parts of a repository from its main code.

Invariant: a role only lowers a rank, and depends on the file's own node alone.
"""

import re
from enum import IntFlag
from functools import lru_cache

from theus.model.graph import Node


class Role(IntFlag):
    TEST = 1
    EXAMPLE = 2
    VENDORED = 4
    GENERATED = 8
    TRANSLATION = 16
    DOC = 32
    CONFIG = 64
    HISTORY = 128


# Searched for in the lower-case path, after a slash: a literal start makes a search quick.
_BY_PATH = {
    Role.TEST: r"/(tests?|__tests__|testdata|fixtures?|__mocks__|e2e)/"
    r"|/(tests?[-_][\w-]+/|[\w-]+[-_]tests?/|tests\.\w+$)",
    Role.EXAMPLE: r"/(_?examples?|samples?|demos?|bench|benches|benchmarks?|playground)/"
    r"|[a-z_](benchmarks?|_bench)\.\w+$",
    Role.VENDORED: r"/(_?vendor|vendored|third[-_]?party|3rdparty|deps)/",
    Role.GENERATED: r"/(single[-_]?(include|header)|amalgamat(ed|ion))/",
    Role.TRANSLATION: r"\.(pot?|xlf|xliff|arb)$|/(locales?|translations|i18n|l10n)/"
    r"(.*/)?[a-z]{2}([-_][a-z]{2,4})?[./]|/lc_messages/",
    Role.DOC: r"^/(docs?|documentation|website|man)/|/pkg-info$|/[a-z_-]+\.[1-8]$",
    Role.HISTORY: r"/(change(s|log)|history|news|release[-_]?notes)([-_.]?[\d.]*)"
    r"(\.(md|rst|txt|adoc|rdoc|markdown))?$|/(releases|changelog)/.*\.(md|rst|txt)$",
}
_BY_KIND = {"test": Role.TEST, "doc": Role.DOC, "config": Role.CONFIG}


def role_of(node: Node, *, generated: bool) -> int:
    """The roles of a block, given its first node, as bits."""
    role = _role_of_path(node.path or "") | int(_BY_KIND.get(node.kind, 0))
    return role | Role.GENERATED.value if generated else role


# Entities come in runs from one file, or from none.
@lru_cache(maxsize=256)
def _role_of_path(path: str) -> int:
    path = f"/{path}".lower()
    return sum(role for role, pattern in _BY_PATH.items() if re.search(pattern, path))


_MIGRATING = re.compile(r"(?i)migrat|alembic|flyway|versions/|drizzle|changelog|(^|/)V\d[\d._]*__")


def is_migration(path: str) -> bool:
    return bool(_MIGRATING.search(path))
