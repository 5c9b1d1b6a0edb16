"""C#."""

from theus.languages.csharp.manifests import READERS
from theus.languages.spec import CLASS_NAME, Language, lazy

LANGUAGES = (
    Language(
        name="csharp",
        suffixes=(".cs", ".csx"),
        test_names=("*Test.cs", "*Tests.cs"),
        constructor=CLASS_NAME,
        syntax=lazy("csharp.syntax:SYNTAX"),
        modules=lazy("csharp.modules:CSharpModules"),
        tests=lazy("csharp.tests:CSharpTests"),
        manifests=READERS,
    ),
)
