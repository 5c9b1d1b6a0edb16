"""A worker's job: read one file, and encode all that the cache keeps of it.

Invariant: only the path and the bytes decide the result.
"""

import os

from msgspec import msgpack

from theus.extract.citations import citations_in
from theus.extract.facts import extract
from theus.frameworks.inspection import Inspection
from theus.indexing.outline import file_nodes, outline_edges
from theus.indexing.records import Content, LinkInput, ParseResult, ParseTask
from theus.languages.registry import file_kind, language_of
from theus.source.reading import read_source
from theus.store.pieces import encode_block, encode_edges, pack
from theus.store.retired import Extracted
from theus.text.documents import describe
from theus.text.roles import Role


def parse_task(data: bytes) -> bytes:
    task = msgpack.decode(data, type=ParseTask)
    return msgpack.encode(_parse(task))


def _parse(task: ParseTask) -> ParseResult:
    path, source = task.path, read_source(os.fsdecode(task.root), task.path, task.max_bytes)
    if source.text is None:
        return ParseResult(None if source.failed else source.digest, source.reason, source.failed)
    if task.extracted and task.digest == source.digest:
        known = msgpack.decode(task.extracted, type=Extracted)
        documents = describe(known.nodes, source.text, generated=source.generated)
        block = encode_block(known.nodes, documents.vectors)
        content = Content(
            block, documents, known.declarations, known.declared, known.bodies, [], known.citations
        )
        return ParseResult(source.digest, known.reason, False, content, source.encoding)
    language = language_of(path, source.text, task.language)
    facts = extract(path, source.text, language, Inspection(path, source.text, language))
    kind = file_kind(path, language)
    nodes = file_nodes(path, source.text, facts, kind, language.name if language else None)
    documents = describe(nodes, source.text, generated=source.generated)
    outline = [(symbol.key, symbol.parent) for symbol in facts.symbols]
    # A changelog tells of the past, which no change outdates.
    cites = language and language.kind == "doc" and not documents.role & Role.HISTORY
    citations = (
        citations_in(source.text, facts.symbols, language.directive) if language and cites else {}
    )
    content = Content(
        block=encode_block(nodes, documents.vectors),
        documents=documents,
        declarations=pack(facts.declarations),
        declared=facts.declared,
        bodies=pack(msgpack.encode(LinkInput(outline, facts.bodies))) if facts.bodies else None,
        edges=[] if facts.bodies else encode_edges(outline_edges(path, outline)),
        citations=citations,
    )
    reason = "; ".join(filter(None, (source.reason, facts.problem)))
    return ParseResult(source.digest, reason, source.failed, content, source.encoding)
