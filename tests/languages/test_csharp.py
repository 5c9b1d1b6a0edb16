"""C#'s project files and preprocessor."""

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
