"""MyBatis: the statements of its XML mappers, and the interfaces that run them."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(__name__, words=("<mapper",), path=r"(?i)\.xml$", query=None),
    Framework(__name__, ("java", "kotlin"), ("interface ",), query=None),
)
