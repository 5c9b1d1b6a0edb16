"""Swift."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="swift",
        suffixes=(".swift",),
        interpreters=("swift",),
        test_names=("*Tests.swift", "*Test.swift"),
        constructor="init",
        syntax=lazy("swift.syntax:SYNTAX"),
        modules=lazy("swift.modules:SwiftModules"),
        manifests={"Package.swift": lazy("swift.manifests:read_package")},
    ),
)
