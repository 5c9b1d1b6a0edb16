"""The scripts and programs of package.json and pyproject.toml."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(
        __name__,
        ("json", "toml"),
        ("scripts", '"bin"'),
        r"(?:^|/)(?:package\.json|pyproject\.toml)$",
        query=None,
    ),
)
