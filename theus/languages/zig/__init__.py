"""Zig."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="zig",
        suffixes=(".zig",),
        test_names=("*_test.zig", "*_tests.zig", "test.zig", "tests.zig"),
        syntax=lazy("zig.syntax:SYNTAX"),
        modules=lazy("zig.modules:ZigModules"),
        manifests={"build.zig.zon": lazy("zig.manifests:read_zon")},
    ),
)
