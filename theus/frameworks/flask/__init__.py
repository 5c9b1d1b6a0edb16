"""Flask, and Quart, which has its API."""

from theus.frameworks.spec import Framework

_DECORATORS = (".route(", ".get(", ".post(", ".put(", ".patch(", ".delete(")

FRAMEWORKS = (
    Framework(
        __name__,
        ("python",),
        ("Flask(", "Quart(", "Blueprint(", "register_blueprint", "add_url_rule", *_DECORATORS),
        is_local=True,
    ),
)
