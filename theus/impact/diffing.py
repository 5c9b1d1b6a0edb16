"""The symbols and entities that differ between a git revision and the work tree, or another.

Invariant: each changed file is accounted for: by its changes, as cosmetic, or as unfollowed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from difflib import SequenceMatcher

from msgspec import msgpack
from msgspec.structs import replace

from theus.config.cpus import default_jobs
from theus.config.settings import IndexSettings
from theus.impact.entity_changes import entity_changes
from theus.impact.versions import Version
from theus.languages.registry import assigned_language, language_named
from theus.model.graph import Node
from theus.model.ids import file_id
from theus.model.impact import ADDED, DELETED, EDITED, IMPORTS, NAMED, RENAMED, Change, Diff
from theus.model.paths import shown
from theus.model.results import Line
from theus.source.clone_ranges import changes_in_clones, ranges_named
from theus.source.reading import read_source
from theus.source.revisions import ChangedFile
from theus.store.files import FileTable
from theus.workers.pool import Failure, run_isolated
from theus.workspace import OpenIndex

_TEMPLATE_FOLDER = re.compile(r"(?i)(^|/)(templates?|prompts?)/")
_DOCS_FOLDER = re.compile(r"(?i)(^|/)(docs?|documentation|man)/")
_WORD = re.compile(r"[\w$]+")


def changes_in(index: OpenIndex, revision: str) -> Diff:
    """`index` is that of the range's end. In the work tree, untracked files count as added."""
    reader, settings = index.reader, index.settings.index
    listed = FileTable(reader.connection).stamps()
    spans = ranges_named(index.root, revision)
    files = changes_in_clones(index.root, spans, listed, settings.max_file_bytes)
    texts = [file for file in files if file.old is not None and file.new is not None]
    unfollowed = {file.path for file in files} - {file.path for file in texts}
    unfollowed |= {clone for clone, span in spans.items() if span is None}
    # What is outside the index has no edges, and none shows what a file's mode does.
    unindexed = {file.path for file in texts if file.exists and file.path not in listed}
    unfollowed |= unindexed | {file.path for file in files if file.is_mode_changed}
    texts = [
        f for f in texts if f.path not in unindexed and not (f.is_mode_changed and f.old == f.new)
    ]
    unfetched = [shown(file.path) for file in files if file.is_unfetched]
    # Without its old content, all of a file may have changed.
    changes = [Change(node, NAMED) for path in unfetched if (node := reader.node(file_id(path)))]
    cosmetic, compared = [], []
    code: dict[Node, list[Line]] = {}
    for file, old, new in _versions(texts, settings):
        if old is None or new is None:
            unfollowed.add(file.path)
            continue
        compared.append((file, old, new))
        head = (new if file.exists else old).nodes[0]
        found = list(_compare(file, old, new))
        if _is_prose(head):
            cosmetic.append(file.path)
            found = []
        elif file.old == file.new and file.existed == file.exists:
            # What differs is masked as a secret, or is the encoding.
            unfollowed.add(file.path)
            found = [Change(head, EDITED)]
        elif not found:
            cosmetic.append(file.path)
        elif not is_followed(head):
            unfollowed.add(file.path)
        changes += found
        for version in (old, new):
            code.update(zip(version.nodes, version.code, strict=True))
    paths = sorted(map(shown, unfollowed))
    entities = entity_changes(
        reader,
        compared,
        lambda path: read_source(index.tree_root, path, settings.max_file_bytes).text,
    )
    sides = {shown(file.path): (file.old or "", file.new or "") for file in texts}
    return Diff(
        _with_renames(changes, code) + entities, paths, list(map(shown, cosmetic)), sides, unfetched
    )


def no_difference(revision: str | None) -> str:
    is_range = ".." in (revision or "").rstrip(".")
    return f"Nothing differs {'in' if is_range else 'from'} {revision}."


def is_followed(node: Node) -> bool:
    """Whether edges show what depends on the node."""
    if node.type == "entity":
        return True
    language = language_named(node.language or "")
    if language is None or language.is_template:
        return False
    return node.kind != "config" and language.modules is not None


def _is_prose(file: Node) -> bool:
    """Plain text may as well be a template or a list of pins, unless its name or place says not."""
    language, path = language_named(file.language or ""), file.path or ""
    if file.kind != "doc" or language is None or _TEMPLATE_FOLDER.search(path):
        return False
    is_usual = file.label.upper().startswith(language.filenames) or _DOCS_FOLDER.search(path)
    return not language.is_template or bool(is_usual)


def _versions(
    files: list[ChangedFile], settings: IndexSettings
) -> Iterator[tuple[ChangedFile, Version | None, Version | None]]:
    """Parsed in workers, so that a text that crashes its grammar costs that file alone."""
    tasks = (
        msgpack.encode((file.path, text, assigned_language(file.path, settings.suffixes)))
        for file in files
        for text in (file.old, file.new)
    )
    job, timeout = "theus.impact.versions:version_task", settings.parse_timeout
    with closing(run_isolated(job, tasks, jobs=default_jobs(), timeout=timeout)) as results:
        versions = (
            None if isinstance(result, Failure) else msgpack.decode(result, type=Version)
            for result in results
        )
        for file in files:
            yield file, next(versions), next(versions)


def _compare(file: ChangedFile, old: Version, new: Version) -> Iterator[Change]:
    before = {node.id: lines for node, lines in zip(old.nodes, old.code, strict=True)}
    for node, lines in zip(new.nodes, new.code, strict=True) if file.exists else ():
        if node.id not in before or not file.existed:
            yield Change(node, ADDED, lines=tuple(line.number for line in lines))
        elif _texts(lines) != _texts(before[node.id]):
            gone, come = _difference(before[node.id], lines)
            change = Change(node, EDITED, lines=tuple(line.number for line in come))
            if node.type == "file" and _only_import(gone, old) and _only_import(come, new):
                kept = [n for n in lines if n.number in new.import_lines and n not in come]
                had, has = _rebound(gone, come, kept)
                change = replace(change, how=IMPORTS, names=has, former_names=had)
            yield change
    remaining = {node.id for node in new.nodes} if file.exists else set()
    yield from (Change(node, DELETED) for node in old.nodes if node.id not in remaining)


def _texts(lines: list[Line]) -> list[str]:
    return [line.text for line in lines]


def _difference(old: list[Line], new: list[Line]) -> tuple[list[Line], list[Line]]:
    gone, come = [], []
    for tag, start, end, first, last in SequenceMatcher(
        None, _texts(old), _texts(new)
    ).get_opcodes():
        if tag != "equal":
            gone += old[start:end]
            come += new[first:last]
    return gone, come


def _only_import(lines: list[Line], version: Version) -> bool:
    return all(line.number in version.import_lines for line in lines)


def _rebound(*parts: list[Line]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Given the imports that went, came and stayed: the words whose meaning may differ."""
    old, new, kept = (set(_WORD.findall(" ".join(_texts(lines)))) for lines in parts)
    if old < new or new < old:
        kept |= old & new
    return tuple(sorted(old - kept)), tuple(sorted(new - kept))


def _with_renames(changes: list[Change], code: dict[Node, list[Line]]) -> list[Change]:
    """One deleted and one added symbol with the same code, their names aside, are one symbol."""
    alike: dict[tuple[str, ...], list[Change]] = defaultdict(list)
    for change in changes:
        node = change.node
        if change.how in (ADDED, DELETED) and node.type == "symbol":
            words = re.findall(r"[\w$]+|\S", " ".join(_texts(code[node])))
            alike[node.kind, *("" if word == node.label else word for word in words)].append(change)
    former = {}
    for group in alike.values():
        ends = {change.how: change.node for change in group}
        if len(group) == len(ends) == 2:
            former[ends[ADDED].id] = ends[DELETED]
    paired = {node.id for node in former.values()}
    return [
        Change(change.node, RENAMED, former[change.node.id]) if change.node.id in former else change
        for change in changes
        if change.node.id not in paired
    ]
