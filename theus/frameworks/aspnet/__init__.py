"""ASP.NET: attribute routing, minimal APIs, and `HttpClient`."""

from theus.frameworks.spec import Framework

_VERBS = ("Get", "Post", "Put", "Patch", "Delete")
_ENDPOINTS = (
    *(f".Map{word}(" for word in (*_VERBS, "Methods", "Group", "HealthChecks")),
    *(".MapHub<", "EndpointRouteBuilder", "RouteGroupBuilder"),
)
_REQUESTS = (
    *(f".{word}Async(" for word in (*_VERBS, "GetString", "GetStream", "GetByteArray")),
    *("JsonAsync", "new HttpRequestMessage"),
)

FRAMEWORKS = (
    Framework(__name__, ("csharp",), ("Controller", "EndpointBase"), is_local=True),
    Framework(__name__, ("csharp",), _ENDPOINTS, query="endpoints.scm"),
    Framework(__name__, ("csharp",), _REQUESTS, query="requests.scm", is_local=True),
)
