"""axum, and the requests that its tests build."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(__name__, ("rust",), ("Router", ".route(", ".nest(")),
    Framework(__name__, ("rust",), ("Request::",), query="requests.scm"),
)
