"""What frameworks say about requests, beyond a plain `Client` and `Request`."""

from theus.entities.facts import EntityFact, Text


class Wrapper(EntityFact):
    """A function that sends a request to its parameter at `position`, between two texts.

    With no `method`, the caller's options name it, or else its argument at `method_position`.
    """

    function: int
    client: int
    position: int
    before: Text
    after: Text
    method: str
    method_position: int = -1


class PathCall(EntityFact):
    """A call that is given a path. It counts only if `function` is a `Wrapper`.

    `method` is what its options name, if anything.
    """

    function: int
    arguments: tuple[Text, ...]
    method: str


class NamedUrl(EntityFact):
    """A URL that is built from a route's name. With a `client`, a request is sent to it."""

    name: str
    client: int = 0
    method: str = "ANY"


class Supplied(EntityFact):
    """The ref is a client that a library supplies, unless the repository defines it."""

    ref: int
    library: str = ""


class DefaultBase(EntityFact):
    """The base of the client that a library supplies, all through one project."""

    library: str
    base: Text
