"""Hono, where it differs from Express, whose readers get its verbs and its chains."""

from theus.frameworks.spec import Framework

_WORDS = ("Hono", ".route(", ".basePath(", ".openapi(", "createRoute(", ".createApp(")
_ON = r"""\.on\(\[?["'][A-Za-z]+["'][^()]{0,60}["']/"""

FRAMEWORKS = (
    Framework(
        __name__, ("javascript", "typescript", "tsx"), _WORDS, is_local=True, patterns=(_ON,)
    ),
)
