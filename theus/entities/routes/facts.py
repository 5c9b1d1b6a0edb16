"""What frameworks say about routes and requests. Paths hold `{name}`, and `{name*}` for a rest."""

from msgspec import Struct

from theus.entities.facts import AllocationSite, EntityFact, Text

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

    def is_stand_in(self) -> bool:
        return self.is_assumed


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


class Client(AllocationSite):
    """An object that sends requests, to paths under `base`."""

    base: Text = ()


class Request(EntityFact):
    """With a `client`, it counts only if that is a `Client`. `method` is `ANY` if not known."""

    client: int
    method: str
    url: Text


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
