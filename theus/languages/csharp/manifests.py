"""MSBuild's and NuGet's files. A package is `nuget/<id>`, in lower case, as ids ignore case."""

from typing import NamedTuple

from theus.languages.spec import Dependency, ManifestError, ManifestReader

_REFERENCES = {"PackageReference": "Include", "GlobalPackageReference": "Include"} | {
    "PackageVersion": "Include",
    "package": "id",
}


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str]
    line: int


def elements(text: str) -> list[Element]:
    from xml.parsers import expat

    found: list[Element] = []
    parser = expat.ParserCreate("utf-8")

    def start(tag: str, attributes: dict[str, str]) -> None:
        found.append(Element(tag, attributes, parser.CurrentLineNumber))

    def refuse(*arguments: object) -> None:
        raise ManifestError("it declares XML entities")

    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse
    try:
        parser.Parse(text.encode(), True)
    except expat.ExpatError as error:
        raise ManifestError(f"not valid XML: {error}") from None
    return found


def read_project(text: str) -> list[Dependency]:
    return [
        Dependency(f"nuget/{name.strip().lower()}", line)
        for tag, attributes, line in elements(text)
        if tag in _REFERENCES
        for name in attributes.get(_REFERENCES[tag], "").split(";")
        if name.strip() and "(" not in name
    ]


SHARED_SETTINGS = ("Directory.Build.props", "Directory.Packages.props", "packages.config")
READERS: dict[str, ManifestReader] = dict.fromkeys(("*.csproj", *SHARED_SETTINGS), read_project)
