"""Elixir."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="elixir",
        suffixes=(".ex", ".exs"),
        interpreters=("elixir",),
        test_names=("*_test.exs",),
        syntax=lazy("elixir.syntax:SYNTAX"),
        modules=lazy("elixir.modules:ElixirModules"),
        manifests={"mix.exs": lazy("elixir.manifests:read_mix")},
    ),
)
