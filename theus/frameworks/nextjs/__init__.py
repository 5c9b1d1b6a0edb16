"""Next.js: its app router and its pages router."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(
        __name__,
        ("javascript", "typescript", "tsx"),
        path=r"(?:^|/)(?:pages/|app/(?:.*/)?(?:page|route)\.\w+$)",
        query=None,
    ),
)
