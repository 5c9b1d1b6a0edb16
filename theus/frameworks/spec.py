"""What a framework tells the engine about itself.

Invariant: a framework's `__init__` holds only a `FRAMEWORKS` tuple of these records. Its query and
its `readers` module load when a file first needs them.
"""

from typing import NamedTuple


class Framework(NamedTuple):
    # The `__name__` of its folder.
    folder: str
    # The languages whose files it reads; with none, it reads those of any.
    languages: tuple[str, ...] = ()
    # A file must hold one of these words, and its path must match this pattern, where given.
    words: tuple[str, ...] = ()
    path: str = ""
    # Each match goes to the function of `readers` that its `@read.NAME` names, in source order.
    # For `@call.NAME` the function is given the node as a `Call`, if it is one.
    # Without a query, its `read_code` is given each file that was parsed, and its `read` the rest.
    query: str | None = "query.scm"
    # Whether the query is run only around the words. Each match must then hold one of them.
    is_local: bool = False
    # Patterns that count as `words` do. Start each with a literal, which makes the search fast.
    patterns: tuple[str, ...] = ()
