"""Bash, with the shells that are much like it, and Bats tests."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="bash",
        suffixes=(".sh", ".bash", ".zsh", ".ksh", ".bats"),
        filenames=(".bashrc", ".bash_profile", ".bash_aliases", ".profile", ".zshrc", "PKGBUILD"),
        interpreters=("sh", "bash", "zsh", "dash", "ksh", "ash", "bats"),
        test_names=("*.bats", "*_test.sh"),
        syntax=lazy("bash.syntax:SYNTAX"),
        modules=lazy("bash.modules:BashModules"),
        tests=lazy("bash.tests:BashTests"),
    ),
)
