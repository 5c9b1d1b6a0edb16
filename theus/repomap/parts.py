"""Divide a repository into its main parts, and say what each is for and depends on.

Invariant: each file is in one part at most, and a purpose is the repository's own words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from posixpath import basename, commonpath, dirname

from msgspec import Struct

from theus.model.graph import Node
from theus.repomap.importance import RankedSymbol
from theus.repomap.repo_graph import MAIN, RepoGraph, lines_of

_MOST_PARTS = 40
# A folder with more than this share of the main code is divided.
_LARGEST_SHARE = 0.2
_NAMES = 3
# The files that speak for their folder, best first.
_FRONT_FILES = ("readme", "doc", "package-info", "__init__", "lib", "mod", "index")
_SOURCE_FOLDERS = ("src", "lib", "source")
_MARKUP = re.compile(
    r"!\[[^\]]*\](\([^)]*\))?|(?<=\])(\([^)]*\)|\[[^\]]*\])"
    r"|</?(a|b|br|code|div|em|h\d|i|img|p|pre|span|strong|tt)( [^>]*)?/?>"
)
_INLINE = re.compile(
    r"\{@\w+ ([^}]*)\}|(?::\w+)+:`~?([^`]*)`|`+([^`]*)`+_?|(?<!\w)\[`?([^\]`]*)`?\]"
)
_NO_SUMMARY = re.compile(
    r"#+ |(for )?more information|see |table of contents|[\w-]+-(disable|ignore)\b", re.IGNORECASE
)
# An underlined title, and the fields that follow the text. Line breaks are gone by now.
_FRAME = re.compile(r"^([~=-]{3,} )?\S+( \S+){0,5}? [~=-]{4,}(?= |$)|(^| ):\w+( \S+)?: .*")
_EMPHASIS = re.compile(r"(?<![\w*])([*_])([^\W_][^*_]*[^\s*_])\1(?![\w*])")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?](?=\s|$)|。")


class Part(Struct, frozen=True):
    """The files under `path` that no deeper part has. `names` are its leading symbols."""

    path: str
    role: str
    files: int
    lines: int
    purpose: str
    names: list[str]
    depends_on: list[str]


def parts_of(
    repo: RepoGraph, paths: Collection[str], ranked: Sequence[RankedSymbol], said: str
) -> list[Part]:
    """Main parts by the weight of their symbols, then the supporting ones by size.

    `said` is the purpose of the whole, which no part repeats.
    """
    main = {path: lines_of(repo.files[path]) for path in paths if repo.roles[path] == MAIN}
    groups = _divide(main)
    part_of = {path: folder for folder, members in groups.items() for path in members}
    weights: defaultdict[str, float] = defaultdict(float)
    names: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for each in ranked:
        if each.role == MAIN:
            folder = part_of[each.node.path or ""]
            weights[folder] += each.score**2
            if each.node.id not in repo.parents:
                names[folder][each.node.label] = None
    needs, fronts = _dependencies(repo, part_of), _front_docs(repo)
    parts = [
        Part(
            _shown(folder),
            MAIN,
            len(members),
            sum(main[path] for path in members),
            "" if (purpose := _purpose(folder, fronts, groups)) == said else purpose,
            list(names[folder])[:_NAMES],
            list(map(_shown, needs.get(folder, ()))),
        )
        for folder, members in sorted(groups.items(), key=lambda g: (-weights[g[0]], g[0]))
    ]
    return parts + _supporting(repo, paths)


def summary(doc: str) -> str:
    """The first sentence, without markup, unless it only points elsewhere."""
    text = " ".join(_MARKUP.sub("", doc.partition("\n\n")[0]).split())
    text = _INLINE.sub(lambda found: "".join(filter(None, found.groups())), text).replace("**", "")
    text = _EMPHASIS.sub(r"\2", _FRAME.sub("", text)).strip()
    if _NO_SUMMARY.match(text):
        return ""
    end = _SENTENCE_END.search(text)
    return (text[: end.end()] if end else text).strip()


def _shown(folder: str) -> str:
    return f"{folder or '.'}/"


def _common(paths: Collection[str]) -> str:
    return commonpath([dirname(path) for path in paths])


def _divide(lines: dict[str, int]) -> dict[str, list[str]]:
    """Split the largest folder into its subfolders, for as long as it dominates."""
    groups: dict[str, list[str]] = {}
    pending = [sorted(lines)] if lines else []
    most = sum(lines.values()) * _LARGEST_SHARE
    while pending:
        pending.sort(key=lambda members: sum(lines[path] for path in members))
        members = pending.pop()
        folder = _common(members)
        children = defaultdict(list)
        for path in members:
            name, slash, _ = path[len(folder) :].lstrip("/").partition("/")
            children[name if slash else ""].append(path)
        count = len(groups) + len(pending)
        is_large = sum(lines[path] for path in members) > most
        if count and (not is_large or count >= _MOST_PARTS):
            groups[folder] = members
            continue
        if own := children.pop("", None):
            groups[folder] = own
        pending += children.values()
    return groups


def _dependencies(repo: RepoGraph, part_of: dict[str, str]) -> dict[str, list[str]]:
    """What each part uses, by how many distinct pairs of files link the two."""
    pairs = {
        (user.path or "", path)
        for target, users in repo.users.items()
        if (path := repo.nodes[target].path or "") in part_of
        for user in users
        if user.path in part_of and repo.role(user) == MAIN
    }
    counts = Counter((part_of[user], part_of[used]) for user, used in pairs)
    needs = defaultdict(list)
    for user, used in sorted(counts, key=lambda pair: (-counts[pair], pair)):
        if user != used:
            needs[user].append(used)
    return needs


def _front_docs(repo: RepoGraph) -> dict[str, str]:
    def place(node: Node) -> int:
        stem = node.label.partition(".")[0].lower()
        return _FRONT_FILES.index(stem) if stem in _FRONT_FILES else -1

    fronts: dict[str, str] = {}
    for node in sorted((n for n in repo.files.values() if n.doc and place(n) >= 0), key=place):
        # A word or two is a title, and no purpose.
        if len(words := summary(node.doc)) > 12:
            fronts.setdefault(dirname(node.path or ""), words)
    return fronts


def _purpose(folder: str, fronts: dict[str, str], folders: Collection[str]) -> str:
    """A package's README speaks for its source folder too."""
    around = dirname(folder)
    if basename(folder) in _SOURCE_FOLDERS and around in fronts and around not in folders:
        return fronts[around]
    return fronts.get(folder, "")


def _supporting(repo: RepoGraph, paths: Collection[str]) -> list[Part]:
    groups = defaultdict(list)
    for path in paths:
        if (role := repo.roles[path]) not in (MAIN, "config"):
            groups[path.partition("/")[0] if "/" in path else "", role].append(path)
    parts = []
    for (_, role), members in groups.items():
        lines = sum(lines_of(repo.files[path]) for path in members)
        parts.append(Part(_shown(_common(members)), role, len(members), lines, "", [], []))
    return sorted(parts, key=lambda part: (-part.lines, part.path, part.role))
