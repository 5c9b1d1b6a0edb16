"""Turn one file into `FileFacts`.

Invariant: only the path, the text and the language's rules decide the result. It is cached on
those, so a peek at any other file would leave stale facts behind.
"""

from typing import TYPE_CHECKING, Protocol

from msgspec.msgpack import encode

from theus.extract.prose import interleaved, section_symbols
from theus.languages.registry import file_kind, manifest_reader
from theus.languages.spec import Language, ManifestError
from theus.model.declarations import (
    Bodies,
    EntityUse,
    flows_key,
    holder_of,
    names_key,
    namespace_keys,
    shared_keys,
    signed,
)
from theus.model.entity_facts import EntityFacts
from theus.model.facts import FileFacts

if TYPE_CHECKING:
    from theus.extract.lowering import Lowering
    from theus.extract.scopes import Regions
    from theus.model.declarations import Declaration


class Inspector(Protocol):
    """Looks for entity facts in one file."""

    def code(self, lowering: "Lowering", keys: "Regions[str]", own: "list[Declaration]") -> None:
        """Called first, if the file is parsed."""

    def finish(self, packages: list[str] | None) -> tuple[EntityFacts | None, str]:
        """The facts, and why some may be missing. A manifest has the `packages` it asks for."""


def extract(
    path: str, text: str, language: Language | None, inspector: Inspector | None = None
) -> FileFacts:
    facts = FileFacts("", [], "", b"", b"", [])
    bodies, problems = Bodies([], [], [], []), list[str]()
    if language and language.syntax:
        from theus.extract.code import read_code

        syntax, inspect = language.syntax(), inspector.code if inspector else None
        facts.doc, facts.symbols, problems, own, bodies = read_code(
            path, text, language.name, syntax, inspect, file_kind(path, language) == "test"
        )
        keys = namespace_keys(own.declarations)
        keys.update(flows_key(syntax.family, name) for name in own.flows or () if name)
        has_holders = syntax.members.namespace_types
        for declaration in own.declarations:
            holder = holder_of(declaration, own.declarations) if has_holders else ""
            keys.update(shared_keys(syntax.family, declaration, holder))
            if holder:
                keys.add(names_key(syntax.family, holder))
        facts.declarations, facts.declared = encode(own), sorted(map(signed, keys))
    if language and language.sections:
        sections = section_symbols(language.sections(text), text)
        facts.doc = facts.doc or (sections[0].doc if sections else "")
        facts.symbols = interleaved(sections, facts.symbols) if facts.symbols else sections
    packages = None
    if read_manifest := manifest_reader(path):
        try:
            asked = read_manifest(text)
        except ManifestError as error:
            asked, problems = [], [*problems, str(error)]
        packages = [package for package, _ in asked]
        bodies.entities += [EntityUse("imports", "package", name, "", line) for name, line in asked]
    if inspector:
        bodies.entity_facts, problem = inspector.finish(packages)
        problems.append(problem)
    if told := "; ".join(filter(None, problems)):
        facts.problem = f"parsed in part: {told}"
    if facts.declarations or bodies.entities or bodies.entity_facts:
        facts.bodies = encode(bodies)
    return facts
