"""Rails: routes files, and the requests of tests."""

from theus.frameworks.spec import Framework

_VERBS = ("get", "post", "put", "patch", "delete", "head", "visit")
_REQUESTS = tuple(f"{verb}{gap}{quote}/" for verb in _VERBS for gap in " (" for quote in "'\"")
_TESTS = r"(^|/)(spec|test|features)/"

FRAMEWORKS = (
    Framework(__name__, ("ruby",), path=r"(^|/)config/routes(/.+)?\.rb$"),
    Framework(__name__, ("ruby",), ("api_only",), r"config/application\.rb$", "settings.scm"),
    Framework(__name__, ("ruby",), _REQUESTS, _TESTS, "requests.scm", is_local=True),
)
