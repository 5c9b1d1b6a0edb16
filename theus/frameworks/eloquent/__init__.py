"""Eloquent's models, and Laravel's migrations and query builder."""

from theus.frameworks.spec import Framework

# A model may name nothing but a base from another file.
FRAMEWORKS = (Framework(__name__, ("php",), (" extends ", "Schema::", "table("), query=None),)
