"""Haskell."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="haskell",
        suffixes=(".hs", ".hsc", ".lhs"),
        interpreters=("runghc", "runhaskell", "stack", "cabal"),
        test_names=("*Spec.hs", "*Test.hs", "*Tests.hs"),
        syntax=lazy("haskell.syntax:SYNTAX"),
        modules=lazy("haskell.modules:HaskellModules"),
        manifests={
            "*.cabal": lazy("haskell.manifests:read_cabal"),
            "package.yaml": lazy("haskell.manifests:read_package_yaml"),
        },
    ),
)
