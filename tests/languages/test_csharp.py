"""C#'s project files, preprocessor and test names."""

import pytest

from theus.languages.csharp.manifests import read_project
from theus.languages.csharp.prepare import prepare
from theus.languages.spec import Dependency, ManifestError


def test_packages_are_listed_in_lower_case_without_computed_ones():
    text = """<Project><ItemGroup>
    <PackageReference Include="Serilog;xunit" />
    <PackageReference Include="$(Chosen)" />
    <ProjectReference Include="../Other.csproj" />
    </ItemGroup></Project>"""
    assert read_project(text) == [Dependency("nuget/serilog", 2), Dependency("nuget/xunit", 2)]


def test_a_broken_project_file_says_why():
    with pytest.raises(ManifestError, match="not valid XML"):
        read_project("<Project>")


def test_whole_branches_are_all_kept():
    assert prepare("#if A\nint a;\n#else\nint b;\n#endif") == "\nint a;\n\nint b;\n"


def test_of_fragments_only_the_first_is_kept():
    assert prepare("#if A\nclass A {\n#else\nclass B {\n#endif\n}") == "\nclass A {\n\n\n\n}"


def test_branches_that_end_one_statement_are_fragments():
    assert prepare("a =\n#if A\n1;\n#else\n2;\n#endif") == "a =\n\n1;\n\n\n"


def test_tests_are_named_by_their_concrete_class_with_its_namespace(repo):
    repo.write(
        {
            "Db.cs": "namespace Shop;\nclass Db { public static void Open() {} }\n",
            "tests/BaseTests.cs": "namespace Shop.Tests;\n"
            "abstract class BaseTests {\n  [Fact] public void Opens() { Db.Open(); }\n}\n",
            "tests/CartTests.cs": "namespace Shop.Tests {\n  class CartTests : BaseTests {}\n}\n",
            "tests/LooseTests.cs": "class LooseTests {\n"
            "  [Slow, TestCase(1)] public void Runs(int n) { Shop.Db.Open(); }\n}\n",
            "tests/Helper.cs": "class Helper { void Help() { Shop.Db.Open(); } }\n",
            "tests/OtherTests.cs": "class OtherTests {\n  [Fact] public void Passes() {}\n}\n",
        }
    )
    selected = repo.run("impact", "Db.Open", "--tests").stdout.split()
    assert sorted(selected) == ["LooseTests", "Shop.Tests.CartTests"]
