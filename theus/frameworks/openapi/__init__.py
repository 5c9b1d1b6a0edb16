"""OpenAPI and Swagger descriptions, in YAML or JSON."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(__name__, words=("openapi", "swagger"), path=r"(?i)\.(ya?ml|json)$", query=None),
)
