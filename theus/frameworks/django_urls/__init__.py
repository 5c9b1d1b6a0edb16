"""Django's URL patterns, and the routers of Django REST framework."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(
        __name__,
        ("python",),
        ("urlpatterns", "ROOT_URLCONF = ", "rest_framework", "ViewSet", "Viewset"),
        query=None,
        patterns=(r"django\.(?:conf\.)?urls import (?:\([^)]{0,200}|.{0,200})(?:path|url)\b",),
    ),
)
