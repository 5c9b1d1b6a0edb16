"""What frameworks say about tables and models. A table's name is `name` or `schema.name`.

A `family` is a framework's own word, which keeps its models apart from those of others.
"""

from msgspec import Struct

from theus.entities.facts import AllocationSite, EntityFact, Text

# Of several places that declare a table, its node shows a model, or else the lowest of these.
SCHEMA, MIGRATION, RENAMING = range(3)


class Table(EntityFact):
    name: Text
    rank: int = SCHEMA
    form: str = "table"


class TableUse(EntityFact):
    """It counts only if something declares the table, unless it `is_certain`."""

    name: Text
    is_certain: bool = False
    # The table or view whose definition this is part of.
    owner: Text = ()
    # Given if the query may be written in terms of this family's models, and not of tables.
    family: str = ""


class ModelUse(EntityFact):
    """A model that is named in a string, in any letter case. `Model` explains the prefix."""

    family: str
    name: str
    prefix: str | None = None
    prefix_keys: tuple[str, ...] = ()
    # The class, where the code names one.
    ref: int = 0
    changes_table: bool = False


class Relation(Struct, array_like=True):
    """A field that points at another model, by class or by name, or else at a `table`."""

    line: int
    ref: int = 0
    name: str = ""
    # That of the other model: "" if it is the same as this one's, and None if any will do.
    prefix: str | None = None
    table: Text = ()
    # Whether the key is in this model's table.
    holds_key: bool = True
    # A table between the two: its name, or what is added to the name of the model's own.
    join_table: Text = ()
    join_suffix: str = ""


class Model(EntityFact):
    """A class that is a model if it `is_root`, or descends from a model or a `ModelBase`."""

    family: str
    name: str
    ref: int = 0
    bases: tuple[int, ...] = ()
    is_root: bool = False
    # It has no entity, and hands its relations and settings down.
    is_abstract: bool = False
    # Whether it takes `table` and `prefix` from an abstract base, where it has none.
    takes_settings: bool = True
    table: Text = ()
    schema: str = ""
    # Without `table`, it has that of the model above it, unless one above `splits` them.
    shares: bool = False
    splits: bool = False
    # Failing both, its table under each way of naming, and the way that it and its heirs follow.
    defaults: dict[str, str] = {}  # noqa: RUF012
    naming: str = ""
    # What stands before a default name: this, or else the `Prefix` of the first key that has one.
    prefix: str | None = None
    prefix_keys: tuple[str, ...] = ()
    # What tells it from another model of its name, if not its prefix.
    qualifier: str = ""
    # What queries call it, if not its name.
    alias: str = ""
    relations: tuple[Relation, ...] = ()


class ModelBase(AllocationSite):
    """A base class that a call makes, or an object that holds one."""

    family: str
    naming: str = ""


class Prefix(Struct, array_like=True):
    """One that `is_assumed` yields to any other for its key."""

    family: str
    key: str
    prefix: str
    is_assumed: bool = False


class Naming(Struct, array_like=True):
    """The way of naming for all of the family's models, where they follow no other."""

    family: str
    naming: str
