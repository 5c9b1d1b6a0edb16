"""Fiber."""

from theus.frameworks.spec import Framework

# A router in a struct's field is used in files that do not import Fiber.
_ROUTE = r'\.(?:Get|Post|Put|Patch|Delete|Group)\("/'

FRAMEWORKS = (Framework(__name__, ("go",), ("gofiber/fiber",), patterns=(_ROUTE,)),)
