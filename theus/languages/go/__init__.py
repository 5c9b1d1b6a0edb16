"""Go."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="go",
        suffixes=(".go",),
        test_names=("*_test.go",),
        syntax=lazy("go.syntax:SYNTAX"),
        modules=lazy("go.modules:GoModules"),
        exposure=lazy("go.exposure:GoExposure"),
        tests=lazy("go.tests:GoTests"),
        manifests={"go.mod": lazy("go.manifests:read_go_mod")},
    ),
)
