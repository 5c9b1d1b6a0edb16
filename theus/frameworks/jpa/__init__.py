"""JPA's entities, and Spring Data's repositories of them."""

from theus.frameworks.spec import Framework

_WORDS = (".persistence.", "Repository<", "Query(")

FRAMEWORKS = (Framework(__name__, ("java", "kotlin"), _WORDS, query=None),)
