"""Tell how a symbol, a file or a folder came to be.

Invariant: a message is masked before anything else sees it.
"""

import math
import re
from collections import Counter
from difflib import SequenceMatcher

from theus.graph.hierarchy import SymbolHierarchy
from theus.graph.naming import line_range
from theus.graph.notes import notes_with
from theus.graph.subjects import subjects_named
from theus.history.log import CommitLog, open_log, weight_of
from theus.memory.sessions.spoken_secrets import masked
from theus.model.graph import Node
from theus.model.history import CoChange, CommitInfo, Origins
from theus.model.ids import file_id
from theus.source.clones import clone_of, clones_in, folder_of
from theus.source.commits import Commit, HistoryError, commits_of_lines, read_commits
from theus.source.revisions import text_at
from theus.store.files import FileTable
from theus.workspace import OpenIndex

MOST_COMMITS = 200
_LONGEST_MESSAGE = 20_000
# A file that changes with the subject does so at least this often, and in this share of commits.
_LEAST_TOGETHER, _LEAST_SHARE, _MOST_PARTNERS = 2, 0.15, 8
_TRAILER = re.compile(
    r"^(?:[\w-]+-by|Change-Id|git-svn-id|\(cherry picked from)\b.*\n?", re.M | re.I
)
_ISSUE = re.compile(
    r"(?<![\w&/#])(?:[\w.-]{1,40}/[\w.-]{1,100})?[#!]\d{1,8}\b"
    r"|/(?:issues|pull|merge_requests|ticket)/(\d{1,8})\b"
    r"|\b(?!(?:UTF|SHA|ISO|AES|RFC|PEP|IEEE|TLS|HTTP|MD|CRC|RSA|UCS)-)[A-Z]{2,10}(?:-\d{1,7}){1,2}\b"
)


def origins_of(index: OpenIndex, name: str, private: bool) -> Origins:
    reader = index.visible(private)
    subjects = subjects_named(SymbolHierarchy(reader), name, index.root, "theus why")
    notes = list(dict.fromkeys(note for each in subjects for note in notes_with(reader, each)))
    log, notices = open_log(index)
    places = [each for each in subjects if each.path and each.is_code and each.kind != "folder"]
    if not log.commits or not places:
        cause = "No file declares it" if log.commits else log.absence
        return Origins(subjects, [], [], notes, notices or [f"{cause}, so it has no history."])
    lines = line_range(name)
    if places[0].type == "file" and not lines:
        sizes = _of_files(log, places, notices)
    else:
        try:
            sizes = _of_lines(index, places, lines)
        except HistoryError as error:
            notices.append(f"Git cannot trace its lines ({error}), so this is its file's history.")
            sizes = _of_files(log, places[:1], notices)
    if not sizes:
        return Origins(subjects, [], [], notes, [*notices, "No commit holds it yet."])
    if len(sizes) > MOST_COMMITS:
        notices.append(f"Only its newest {MOST_COMMITS} commits were read.")
    if log.is_shallow:
        notices.append("This clone is shallow, so older commits are missing.")
    commits = _read(index.root, log, list(sizes)[:MOST_COMMITS], places[0].path or "")
    own = {each.path for each in places}
    partners = [
        each
        for each in _partners(log, commits)
        if each.path not in own and reader.node(file_id(each.path))
    ]
    infos = [_info(commit, sizes[commit.id]) for commit in commits]
    return Origins(subjects, infos, partners[:_MOST_PARTNERS], notes, notices)


def _read(root: str, log: CommitLog, ids: list[str], path: str) -> list[Commit]:
    """Each from its own clone. One that is older than the log is of the clone of `path`."""
    clones = {commit.id: commit.clone for commit in log.commits}
    usual, read = clone_of(path, set(clones.values())), dict[str, Commit]()
    for clone in {clones.get(each, usual) for each in ids}:
        own = [each for each in ids if clones.get(each, usual) == clone]
        read |= {commit.id: commit for commit in read_commits(folder_of(root, clone), own)}
    return [read[each] for each in ids if each in read]


def _of_files(log: CommitLog, files: list[Node], notices: list[str]) -> dict[str, int]:
    """The commits, each with how many of the files it changed."""
    if log.is_cut:
        notices.append(
            f"The newest {len(log.commits):,} commits were searched: history.max_commits."
        )
    ages = Counter(age for file in files for age in log.ages(file.path or ""))
    return {log.commits[age].id: ages[age] for age in sorted(ages)}


def _of_lines(index: OpenIndex, nodes: list[Node], lines: range | None) -> dict[str, int]:
    """The commits, each with how many of the lines it changed."""
    place = nodes[0].path or ""
    row = FileTable(index.reader.connection).get_shown(place)
    clone = clone_of(row.path if row else "", clones_in(index.root))
    folder, path = folder_of(index.root, clone), row.path.removeprefix(clone) if row else ""
    if not (then := path and text_at(folder, "HEAD", path, index.settings.index.max_file_bytes)):
        return {}
    wanted = [lines] if lines else [range(n.start_line or 1, (n.end_line or 0) + 1) for n in nodes]
    old, new = then.removesuffix("\n").split("\n"), (index.text_of(place) or then).split("\n")
    # Uncommitted edits may have moved the lines, or changed them.
    committed: dict[int, range] = {}
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        for at in range(first, last):
            same = range(start + at - first, start + at - first + 1)
            committed[at + 1] = same if tag == "equal" else range(start, end)
    spans = []
    for span in wanted:
        if found := [each for number, each in committed.items() if number in span and each]:
            spans.append((found[0].start + 1, found[-1].stop))
    return commits_of_lines(folder, path, spans, MOST_COMMITS + 1) if spans else {}


def _partners(log: CommitLog, commits: list[Commit]) -> list[CoChange]:
    ids = {commit.id for commit in commits}
    ages = [age for age, commit in enumerate(log.commits) if commit.id in ids]
    whole = float(log.weights[ages].sum())
    counts = Counter(path for age in ages for path in log.paths_of(age))
    weights: dict[str, float] = dict.fromkeys(counts, 0.0)
    for age in ages:
        weights |= {path: weights[path] + log.weights[age] for path in log.paths_of(age)}
    return [
        CoChange(path, counts[path], round(counts[path] / len(ages), 2))
        for path in sorted(weights, key=lambda path: (-weights[path], path))
        if weights[path] >= max(_LEAST_TOGETHER, _LEAST_SHARE * whole)
    ]


def _info(commit: Commit, size: int) -> CommitInfo:
    message = masked(commit.message[:_LONGEST_MESSAGE].replace("\r\n", "\n"))
    subject, _, body = message.strip().partition("\n")
    body = _TRAILER.sub("", body).strip()
    issues = (f"#{found[1]}" if found[1] else found[0] for found in _ISSUE.finditer(message))
    files = len(commit.changes)
    # A large change to the subject shaped it, unless the commit changed everything else too.
    weight = math.log2(2 + size) * weight_of(files) * (1.5 if body else 1)
    author = masked(commit.author)
    return CommitInfo(
        commit.id,
        commit.date,
        author,
        subject,
        body,
        [*dict.fromkeys(issues)],
        files,
        round(weight, 2),
    )
