"""Go's net/http: its muxes, and the requests of its clients."""

from theus.frameworks.spec import Framework

_ROUTING = (".Handle(", ".HandleFunc(", "ServeMux", ") http.Handler {")
_SENDING = (
    "http.Get(",
    "http.Head(",
    "http.Post",
    ".NewRequest",
    "http.Client",
    ".DefaultClient",
    "httptest.New",
)

FRAMEWORKS = (
    Framework(__name__, ("go",), _ROUTING),
    Framework(__name__, ("go",), _SENDING, query="requests.scm"),
)
