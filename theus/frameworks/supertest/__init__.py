"""Where supertest and chai-http make a client. Its calls are read as those of axios are."""

from theus.frameworks.spec import Framework

_LANGUAGES = ("javascript", "typescript", "tsx")

FRAMEWORKS = (Framework(__name__, _LANGUAGES, ("supertest", "chai-http", "chai.request")),)
