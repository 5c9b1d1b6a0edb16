"""Flask, Quart, which has its API, and the resources of Flask-RESTful and Flask-RESTX."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(
        __name__,
        ("python",),
        (
            *("Flask", "Quart(", "Quart)", "Blueprint", "Api(", "Api)", ".route("),
            *("register_blueprint", "add_url_rule", "add_resource(", "namespace(", "init_app("),
        ),
        is_local=True,
        patterns=(
            r"@(?!mock\.)[\w.]+\.(?:get|post|put|patch|delete)\(",
            r"Namespace\(\s*(?:[\"']|name=)",
        ),
    ),
)
