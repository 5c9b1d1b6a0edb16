"""FastAPI, and Starlette, which it is built on."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(
        __name__,
        ("python",),
        (
            *("FastAPI", "Starlette", "Router(", "Router)", "include_router"),
            *(".mount(", "_route(", ".route(", ".websocket("),
        ),
        is_local=True,
        patterns=(
            r"@(?!mock\.)[\w.]+\.(?:get|post|put|patch|delete|head|options|trace)\(",
            r"router\.(?:get|post|put|patch|delete)\(",
        ),
    ),
    Framework(__name__, ("python",), ("starlette.routing", "fastapi.routing"), query=None),
)
