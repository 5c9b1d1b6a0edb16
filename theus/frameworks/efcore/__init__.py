"""Entity Framework Core."""

from theus.frameworks.spec import Framework

# An entity is a plain class with properties, which a context in another file lists.
_WORDS = ("{ get;", "ontext.", "db.", "Db.", "DbSet<", "Builder")

FRAMEWORKS = (Framework(__name__, ("csharp",), _WORDS, query=None),)
