"""NestJS."""

from theus.frameworks.spec import Framework

_DECORATORS = ("@Controller(", "@Module(")
_SETTINGS = ("NestFactory.", "RouterModule.", ".setGlobalPrefix(", ".enableVersioning(")

FRAMEWORKS = (
    Framework(__name__, ("javascript", "typescript"), (*_DECORATORS, *_SETTINGS), is_local=True),
    Framework(__name__, ("typescript",), (": Routes",), query="routes.scm", is_local=True),
)
