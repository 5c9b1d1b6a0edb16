"""PHP."""

from theus.languages.spec import Language, lazy

LANGUAGES = (
    Language(
        name="php",
        suffixes=(".php", ".phtml"),
        interpreters=("php",),
        test_names=("*Test.php", "*Cest.php"),
        constructor="__construct",
        syntax=lazy("php.syntax:SYNTAX"),
        modules=lazy("php.modules:PhpModules"),
        manifests={"composer.json": lazy("php.manifests:read_composer")},
    ),
)
