"""GORM."""

from theus.frameworks.spec import Framework

# A model may be a plain struct with a key, which another file migrates.
FRAMEWORKS = (
    Framework(__name__, ("go",), ("gorm", "AutoMigrate(", "TableName()", "\tID "), query=None),
)
