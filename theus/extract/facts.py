"""Turn one file into `FileFacts`.

Invariant: only the path, the text and the language's rules decide the result. It is cached on
those, so a peek at any other file would leave stale facts behind.
"""

from msgspec.msgpack import encode

from theus.extract.prose import interleaved, section_symbols
from theus.languages.registry import manifest_reader
from theus.languages.spec import Language, ManifestError
from theus.model.declarations import Bodies, EntityUse, namespace_keys, shared_keys, signed
from theus.model.facts import FileFacts
from theus.text.secrets import env_names, is_env_file


def extract(path: str, text: str, language: Language | None) -> FileFacts:
    facts = FileFacts("", [], "", b"", b"", [])
    bodies = Bodies([], [], [], [])
    if language and language.syntax:
        from theus.extract.code import read_code

        syntax = language.syntax()
        facts.doc, facts.symbols, facts.problem, own, bodies = read_code(
            path, text, language.name, syntax
        )
        keys = namespace_keys(own.declarations)
        for declaration in own.declarations:
            keys.update(shared_keys(syntax.family, declaration))
        facts.declarations, facts.declared = encode(own), sorted(map(signed, keys))
    if language and language.sections:
        sections = section_symbols(language.sections(text), text)
        facts.doc = facts.doc or (sections[0].doc if sections else "")
        facts.symbols = interleaved(sections, facts.symbols) if facts.symbols else sections
    if read_manifest := manifest_reader(path):
        try:
            bodies.entities += [
                EntityUse("imports", "package", dependency.package, "", dependency.line)
                for dependency in read_manifest(text)
            ]
        except ManifestError as error:
            facts.problem = facts.problem or f"parsed in part: {error}"
    if is_env_file(path):
        bodies.entities += [EntityUse("defines", "env", n, "", line) for n, line in env_names(text)]
    if facts.declarations or bodies.entities:
        facts.bodies = encode(bodies)
    return facts
