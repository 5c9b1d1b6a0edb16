"""Gin."""

from theus.frameworks.spec import Framework

# A router in a struct's field is used in files that do not import Gin.
_CALLS = (".GET(", ".POST(", ".PUT(", ".PATCH(", ".DELETE(", '.Group("', '.Any("')

FRAMEWORKS = (Framework(__name__, ("go",), ("gin-gonic/gin", *_CALLS)),)
