"""Rust."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="rust",
        suffixes=(".rs",),
        interpreters=("rust-script",),
        test_names=("tests.rs", "*_test.rs", "*_tests.rs"),
        syntax=lazy("rust.syntax:SYNTAX"),
        modules=lazy("rust.modules:RustModules"),
        exposure=lazy("rust.exposure:RustExposure"),
        tests=lazy("rust.tests:RustTests"),
        manifests={"Cargo.toml": lazy("rust.manifests:read_cargo")},
    ),
)
