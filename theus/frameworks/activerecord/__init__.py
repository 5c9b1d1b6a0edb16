"""ActiveRecord's models, migrations and schema."""

from theus.frameworks.spec import Framework

# A model may name nothing but a base from another file.
FRAMEWORKS = (
    Framework(__name__, ("ruby",), (" < ", "ActiveRecord::", "table_name_prefix"), query=None),
)
