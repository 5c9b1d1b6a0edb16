"""What frameworks say about tables and models. A table's name is `name` or `schema.name`.

A `family` is a framework's own word, which keeps its models apart from those of others.
"""

from msgspec import Struct

from theus.entities.facts import AllocationSite, At, EntityFact, Text

# Of several places that declare a table, its node shows a model, or else the lowest of these.
SCHEMA, MIGRATION, RENAMING = range(3)


# What a `Change` does.
ADD, ALTER, DROP, RENAME, DROP_TABLE, RENAME_TABLE = range(6)


class Table(EntityFact):
    name: Text
    rank: int = SCHEMA
    form: str = "table"


class Change(EntityFact):
    """One step of a schema or a migration. Those that undo a migration are not recorded.

    `detail` is a column's type, or the new name.
    """

    table: Text
    action: int
    column: str = ""
    detail: str = ""


class Revision(Struct, array_like=True):
    """Its file runs after those of `parents`, whatever their names are."""

    name: str
    parents: tuple[str, ...]


class Dump(Struct, array_like=True):
    """Its file is the schema as of the migration with this number."""

    version: tuple[int, ...]


class TableUse(EntityFact):
    """It counts only if something declares the table, unless it `is_certain`."""

    name: Text
    is_certain: bool = False
    # The table or view whose definition this is part of.
    owner: Text = ()
    # Given if the query may be written in terms of this family's models, and not of tables.
    family: str = ""
    # The statement's words that may be columns of this table, each with its line.
    columns: tuple[tuple[str, int], ...] = ()
    # The method that runs the statement, with its type and package, where that is in another file.
    method: str = ""


class Mapper(Struct, array_like=True):
    """An interface, with its package, whose methods may run statements of another file."""

    name: str
    methods: dict[str, At]


class Field(Struct, array_like=True):
    """A member of a model that is stored in `column`.

    With a `ref`, its type, it is none if that is a model. It then has the column `key`, if any.
    With a `prefix`, the fields of its type are stored in its place.
    """

    at: At
    column: str
    type: str = ""
    ref: int = 0
    key: str = ""
    prefix: str | None = None
    # Its column under another way of naming.
    respelled: dict[str, str] = {}
    name: str = ""


class Registration(EntityFact):
    """Says, away from the class `ref`, that it is a model, and perhaps how it is stored."""

    family: str
    ref: int
    table: Text = ()
    schema: str = ""
    # What code calls the set of its rows. That names the table if nothing else does.
    alias: str = ""
    # By a field's name: its column, or "" if it has none.
    columns: dict[str, str] = {}  # noqa: RUF012
    # The fields whose own fields are stored in their place.
    embedded: tuple[str, ...] = ()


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
    # Its columns. Here and in `join_suffix`, `{own}` and `{other}` are the two models' names, and
    # `{own_table}` and `{other_table}` those of their tables.
    join_columns: tuple[str, ...] = ()
    # The other class is a model for being related to one.
    spreads: bool = False
    field: str = ""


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
    fields: tuple[Field, ...] = ()
    # The column that it has if no field is its key, and the one for the key of a model above it.
    implicit_key: str = ""
    parent_key: str = ""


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
