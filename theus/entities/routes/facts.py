"""What frameworks say about routes and requests. Paths hold `{name}`, and `{name*}` for a rest."""

from msgspec import Struct

from theus.entities.facts import AllocationSite, EntityFact, Text
from theus.entities.routes.terms import Term

ANY = "ANY"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT")


class Trait(AllocationSite):
    """What a class gets from a base that is outside the repository. Flows hand it to subclasses."""

    names: tuple[str, ...]


class Condition(Struct, array_like=True):
    """That `ref` has this `Trait`, or without one, that it is a definition."""

    ref: int
    trait: str = ""


class Router(AllocationSite):
    """An object that routes are declared on: an application, a blueprint, a group.

    One that `is_derived` is a router only if it is mounted on one, as a group is on its parent.
    One that `is_assumed`, such as a parameter of the right type, yields to any that flows there.
    """

    framework: str
    prefix: Text = ()
    is_derived: bool = False
    is_assumed: bool = False
    # What stands before the names of its routes, with its separator.
    namespace: str = ""
    # With any, it counts only if one of them holds.
    conditions: tuple[Condition, ...] = ()
    # A package that a manifest above the file must ask for, where no import tells.
    package: str = ""
    # It is a factory's result or an inherited field, and so one of several that one place makes.
    is_copy: bool = False
    # It serves nothing until it is mounted, as against an application.
    is_part: bool = False

    def is_stand_in(self) -> bool:
        return self.is_assumed

    def rivals(self) -> str:
        return self.framework


class Mount(EntityFact):
    """The routes of `child` are served by `parent`, under `prefix`.

    `replaces` puts `prefix` in the place of the child's own, and not before it.
    """

    framework: str
    parent: int
    child: int
    prefix: Text = ()
    replaces: bool = False
    # Takes the place of the child's own.
    namespace: str = ""
    # The child may be a router of any framework.
    is_open: bool = False


class Route(EntityFact):
    """With a `router`, it counts only if that is one of this framework's."""

    framework: str
    router: int
    methods: tuple[str, ...]
    path: Text
    handler: int = 0
    # A package that a manifest above the file must ask for, where no import tells.
    package: str = ""
    # What the code calls it, for links that are built from a name.
    name: str = ""
    doc: str = ""
    # More code that it runs, where that exists: the methods of a handler that is a class.
    also: tuple[int, ...] = ()
    # With any, it counts only if one of them holds.
    conditions: tuple[Condition, ...] = ()
    # They count where the application has `Versioning`. "" is a route without a version.
    versions: tuple[str, ...] = ()
    # It does not count if one of these holds a router, whose own routes say more.
    unless: tuple[int, ...] = ()
    # Whether its variables may hold constraints or be optional, as in `{id:int?}`.
    is_template: bool = False
    ignores_case: bool = False


class Operation(AllocationSite):
    """A method and a path that are written apart from their router and their handler."""

    method: str
    path: Text


class OperationUse(EntityFact):
    """A `Route` for each `Operation` that the ref `operation` holds."""

    framework: str
    router: int
    operation: int
    handler: int


class Client(AllocationSite):
    """An object that sends requests, to paths under `base`."""

    base: Text = ()


class Request(EntityFact):
    """With a `client`, it counts only if that is a `Client`. `method` is `ANY` if not known."""

    client: int
    method: str
    url: Text


class Sending(EntityFact):
    """A `Request` that takes more than its own line to work out.

    One that `is_assumed` only looks like a request. Its base is not known, and it yields to any
    that is followed to the same place.
    """

    client: int
    method: Term
    url: Term
    is_assumed: bool = False


class PathCall(EntityFact):
    """A call that may be given a path. It counts only if it leads to a `Sending`."""

    call: Term


class Built(Struct, array_like=True):
    """What the function `ref` returns, or the variable holds, where that may be a URL."""

    ref: int
    term: Term


class Exposed(Struct, array_like=True):
    """`maker` returns a record with `function` under `key`, or with no key that very function."""

    maker: int
    key: str
    function: int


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
