"""Find the functions and types that nothing reaches.

Invariant: a symbol is used if an edge leads to it from code that is used, or if its name stands in
such code or in any other text of the repository, so all that `usages` would list counts.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from theus.checks.code import Code, exposure_of
from theus.graph.spans import Spans, nodes_beside
from theus.impact.dependents import rules_for
from theus.languages.exposure import Declared
from theus.model.declarations import FUNCTION_KINDS
from theus.model.graph import Node
from theus.model.paths import shown, to_disk
from theus.repomap.repo_graph import MAIN
from theus.source.disk import read_bytes
from theus.store.files import FileTable

_KINDS = frozenset(("function", "method", "class", "struct", "enum", "interface", "type"))
_WORD = re.compile(r"[\w$]+")
# The literal part of a name that is built at run time.
_STEM = re.compile(
    r"""["'`:](\w{2,}_)(?=["'`{$#%])|(?:["'`](?:\{\w*\}|%s)|\+ ["'])(_\w{2,})["'`]"""
)
# This one says so little that it counts only in its own file.
_BARE_STEM = re.compile(r"""["'`]_(?:[$#]?\{|%s|["'] \+)""")
_MARKS = ("@", "#[", "[")
_HEADER_WORD = re.compile(r"\b[A-Za-z_]\w*\b(?![.=])")
_MOST_BYTES = 16 << 20
_ROOT = ""


def unused_in(code: Code) -> list[Node]:
    """The outermost ones, by their places."""
    repo = code.repo
    suspects = {n.id: n for n in repo.nodes.values() if n.kind in _KINDS and _is_suspect(code, n)}
    # What each suspect, each name and the root keep in use.
    keeps: dict[str, set[str]] = defaultdict(set)

    def holder(node_id: str) -> str:
        return next((each for each in (node_id, *repo.owners(node_id)) if each in suspects), _ROOT)

    for node in suspects.values():
        keeps[f"name:{_word(node)}"].add(node.id)
        for user in repo.users.get(node.id, ()):
            keeps[holder(user.id)].add(node.id)
    for member, owner in repo.parents.items():
        if member in suspects:
            keeps[member].add(holder(owner))
        elif owner in suspects and any(
            u.path != repo.nodes[owner].path for u in repo.users.get(member, ())
        ):
            keeps[_ROOT].add(owner)
    for place, word in _mentions(code, {_word(node) for node in suspects.values()}):
        keeps[holder(place)].add(f"name:{word}")
    used, pending = {_ROOT}, [_ROOT]
    while pending:
        pending += (more := keeps[pending.pop()] - used)
        used |= more
    unused = suspects.keys() - used
    outermost = (suspects[each] for each in unused if unused.isdisjoint(repo.owners(each)))
    return sorted(outermost, key=lambda node: (node.path, node.start_line, node.id))


def _word(node: Node) -> str:
    return "".join(_WORD.findall(node.label)[-1:])


def _is_suspect(code: Code, node: Node) -> bool:
    """Whether only the repository's own code could use it."""
    repo, hierarchy = code.repo, code.hierarchy
    if node.type != "symbol" or repo.role(node) != MAIN or node.label in ("main", "Main"):
        return False
    rules, implicit = exposure_of(node.language), rules_for(node.language).implicit_members
    owners = [repo.nodes[each] for each in repo.owners(node.id)]
    if (
        not _word(node)
        or hierarchy.constructed(node)
        or (implicit and implicit.fullmatch(node.label))
    ):
        return False
    if rules.is_exposed(Declared(node, owners, code.lines, code.importers)) or _is_marked(
        code, node
    ):
        return False
    if any(e.kind == "override" or e.type == "defines" for e in hierarchy.edges_from(node.id)):
        return False
    if node.kind not in FUNCTION_KINDS:
        # A framework may find a class by its base.
        inert = rules.inert_bases
        is_inert = all(inert and inert.fullmatch(base) for base in _bases(node))
        return is_inert or node.kind in ("interface", "type")
    is_member = owners and owners[0].kind not in FUNCTION_KINDS
    if not is_member or re.search(r"\bprivate\b|^#", node.signature):
        return True
    return not hierarchy.sources(node, "override") and not _serves_outside(code, owners[0], node)


def _serves_outside(code: Code, owner: Node, member: Node) -> bool:
    """Whether outside code may call a class's members: by a base, a mark, or their names alone."""
    hierarchy = code.hierarchy
    lineage = hierarchy.lineage(owner)
    known = {each.label for each in lineage}
    if owner.kind == "interface" or not all(known.issuperset(_bases(each)) for each in lineage):
        return True
    if not member.label[:1].isalpha():
        return False
    # If the repository calls none of them, then it hands the object to code that does.
    public = (each for each in hierarchy.members(owner) if each.label[:1].isalpha())
    is_called = any(each.kind == "method" and code.repo.users.get(each.id) for each in public)
    return _is_marked(code, owner) or not is_called


def _bases(node: Node) -> set[str]:
    header = re.sub(r"\[.*\]|<.*>|\w+=\w+|\{.*", "", node.signature.partition(node.label)[2])
    return set(_HEADER_WORD.findall(header)) - {"extends", "implements", "struct", "interface"}


def _is_marked(code: Code, node: Node) -> bool:
    """A decorator or an annotation may hand it to a framework."""
    lines, inert = code.lines(node.path), exposure_of(node.language).inert_marks
    start = (node.start_line or 1) - 1
    while start and lines[start - 1].lstrip().startswith(_MARKS[:2]):
        start -= 1
    for line in map(str.strip, lines[start : node.end_line]):
        if line.startswith(_MARKS):
            if not (inert and inert.match(line)):
                return True
        elif node.label in line:
            break
    return False


def _mentions(code: Code, names: set[str]) -> Iterator[tuple[str, str]]:
    """Each name, with the innermost symbol that has it other than as the name of a definition."""
    stems: set[tuple[str, str]] = set()
    for path in sorted(FileTable(code.index.reader.connection).stamps()):
        if (file := code.repo.files.get(shown(path))) is None:
            yield from ((_ROOT, word) for word in names.intersection(_unindexed(code, path)))
            continue
        nodes = nodes_beside(code.hierarchy.reader, file)
        spans, undefined = Spans(nodes), {node.id for node in nodes[1:] if node.kind in _KINDS}
        for number, line in enumerate((code.index.text_of(shown(path)) or "").split("\n"), 1):
            stems.update(_STEM.findall(line) if "_" in line and file.kind == "source" else ())
            if _BARE_STEM.search(line):
                yield from ((_ROOT, n.label) for n in nodes if n.label.startswith("_"))
            for word in filter(names.__contains__, _WORD.findall(line)):
                around = spans.around(number)
                own = next((n for n in around if n.id in undefined and _word(n) == word), None)
                if own:
                    undefined.remove(own.id)
                else:
                    yield around[-1].id, word
    starts, ends = (tuple(filter(None, {stem[side] for stem in stems})) for side in (0, 1))
    yield from ((_ROOT, name) for name in names if name.startswith(starts) or name.endswith(ends))


def _unindexed(code: Code, path: str) -> list[str]:
    with suppress(OSError):
        data = read_bytes(code.index.tree_root, to_disk(path), _MOST_BYTES)
        if data and b"\0" not in data:
            return _WORD.findall(data.decode(errors="replace"))
    return []
