"""Laravel: the `Route` facade, and the requests of tests."""

from theus.frameworks.spec import Framework

_REQUESTS = ("get(", "post(", "put(", "patch(", "delete(", "head(", "Json(", ">json(", ">call(")

FRAMEWORKS = (
    Framework(__name__, ("php",), ("Route::", "withRouting(")),
    Framework(__name__, ("php",), _REQUESTS, r"(^|/)[Tt]ests/", "requests.scm", is_local=True),
)
