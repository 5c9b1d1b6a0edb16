"""Django's models and migrations."""

from theus.frameworks.spec import Framework

# A model may name nothing but a base from another file, so its path is what tells.
FRAMEWORKS = (Framework(__name__, ("python",), ("class ", "get_model("), query=None),)
