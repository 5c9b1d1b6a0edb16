"""What is known of each chunk of the best files: the signals that the fitted ranker weighs.

Invariant: a signal depends on the task, the files and HEAD's history alone. After changing one,
fit the weights again with `benchmarks/fit_ranker.py`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from theus.context.chunks import chunks_of
from theus.history.log import FileHistory, line_key
from theus.model.declarations import FUNCTION_KINDS
from theus.render.folding import is_comment
from theus.render.signatures import Signatures
from theus.search.files import FileMatch
from theus.search.question import Question
from theus.store.postings.segment import Array
from theus.text.bm25 import TermBags, bm25, rarity
from theus.text.terms import packed_terms_of

Signals = dict[str, Array]

_IDENTIFIER = re.compile(r"[^\W\d]\w{2,}")
_COMPOUND = re.compile(r"_|[a-z][A-Z]")
_BRANCH = re.compile(
    r"\b(?:if|unless|elif|else|case|when|switch|match|for|while|catch|except|rescue|return|raise"
    r"|throw)\b"
)
# A commit this many commits back counts half as recent.
_HALF_RECENT = 10
# A patch to more chunks of a file than this counts for less in each. So does one with fewer lines
# still in the chunk than that.
_FOCUSED_CHUNKS, _TELLING_LINES = 4, 3


class CandidateFile:
    """A file whose chunks are ranked."""

    def __init__(self, match: FileMatch, texts: list[str]) -> None:
        self.match, self.texts, self.path = match, texts, match.nodes[0].path or ""
        self.signatures = Signatures(match.nodes, texts)
        self.chunks = chunks_of(match.nodes, texts, self.signatures)
        self.bodies = ["\n".join([texts[n - 1] for n in chunk.lines]) for chunk in self.chunks]


def signals_of(
    question: Question,
    words: dict[str, float],
    files: Sequence[CandidateFile],
    histories: Sequence[FileHistory],
) -> Signals:
    """Each has a value for every chunk of every file, in order. Without histories, some lack."""
    of_files = [_of_search(file) | _of_shape(file) for file in files]
    for own, file, history in zip(of_files, files, histories, strict=False):
        own |= _of_history(file, history)
    sizes = [len(file.chunks) for file in files]
    signals = {
        name: np.concatenate(
            [np.broadcast_to(own[name], size) for own, size in zip(of_files, sizes, strict=True)]
        )
        for name in of_files[0]
    }
    signals["file: best symbol"] = _relative(signals["file: best symbol"])
    bests = [float(own["file: best symbol"]) for own in of_files]
    # Files that tie share a rank.
    signals["file: rank"] = np.repeat(np.log1p(list(map(bests.index, bests))), sizes)
    return signals | _of_text(question, words, files)


def _of_search(file: CandidateFile) -> Signals:
    """The parts of `query --explain`, for the chunk's symbol, the one around that, and the file."""
    parts, whole = file.match.parts, file.match.file_parts
    symbols = np.array([chunk.symbol for chunk in file.chunks], np.intp)
    owners = np.array(file.signatures.parents)[symbols]
    # A run of small variables has the scores of the best of them.
    starts = np.cumsum([0, *(len(chunk.members) for chunk in file.chunks[:-1])])
    members = [at for chunk in file.chunks for at in chunk.members]

    def own(name: str) -> Array:
        best: Array = np.maximum.reduceat(parts.get(name, parts["total"] * 0)[members], starts)
        return best

    return {
        "symbol: words": own("keywords"),
        "symbol: name": own("name"),
        "symbol: named": np.minimum(own("exact"), 1),
        "symbol: owner's name": parts["name"][owners] * (owners > 0),
        "file: best symbol": parts["total"].max(),
        "file: several symbols": np.array(whole["several"]),
        "file: path": np.array(whole["path"]),
        "file: named": np.minimum(parts["exact"].max(), 1),
        "file: size": np.log1p(len(file.chunks)),
    }


def _of_shape(file: CandidateFile) -> Signals:
    chunks, nodes = file.chunks, file.match.nodes
    code = [
        [] if chunk.is_prose else [text for text in body.split("\n") if not is_comment(text)]
        for chunk, body in zip(chunks, file.bodies, strict=True)
    ]
    sizes = np.array([len(chunk.lines) for chunk in chunks])
    symbols = np.array([chunk.symbol for chunk in chunks])
    return {
        "shape: lines": np.log(sizes),
        "shape: prose": 1 - np.array(list(map(len, code))) / sizes,
        "shape: branches": np.log1p([len(_BRANCH.findall(" ".join(lines))) for lines in code]),
        "shape: in a function": np.array(
            [nodes[at].kind in FUNCTION_KINDS for at in symbols], float
        ),
        "shape: file's start": (np.cumsum(symbols) == 0) * 1.0,
    }


def _of_history(file: CandidateFile, history: FileHistory) -> Signals:
    weights, likeness = history.weights, history.likeness
    recency = weights / (1 + history.ages / _HALF_RECENT)
    recent, alike = np.zeros((2, len(file.chunks)))
    for commit, chunk, share in _patched(file, history):
        recent[chunk] += share * recency[commit]
        alike[chunk] = max(alike[chunk], likeness[commit] * (share * weights[commit]) ** 0.5)
    return {
        "history: file's messages": np.log1p(3 * weights @ likeness**3),
        "history: file's usual message": weights @ likeness / (weights.sum() + 2),
        "history: file changed lately": np.log1p(recency.sum()),
        "history: lines changed lately": np.log1p(3 * recent),
        "history: lines' messages": alike,
    }


def _patched(file: CandidateFile, history: FileHistory) -> Iterator[tuple[int, int, float]]:
    """Each of the file's commits with each chunk that it changed, and how surely."""
    chunk_of: dict[int, int] = {}
    for at, body in enumerate(file.bodies if history.patches else ()):
        for key in map(line_key, body.encode().split(b"\n")):
            # A line that stands twice in the file tells no place.
            chunk_of[key] = -1 if key in chunk_of else at
    for commit, keys in history.patches.items():
        counts = Counter(map(chunk_of.get, keys))
        del counts[None], counts[-1]
        spread = max(1, len(counts) / _FOCUSED_CHUNKS)
        for chunk, count in counts.items():
            yield commit, chunk or 0, min(count / _TELLING_LINES, 1) / spread


def _of_text(
    question: Question, words: dict[str, float], files: Sequence[CandidateFile]
) -> Signals:
    bodies = [body for file in files for body in file.bodies]
    sizes = [len(file.chunks) for file in files]
    cuts = np.cumsum(sizes)[:-1]
    bags = TermBags(packed_terms_of(bodies))
    counts, telling = bags.counts(words), np.array(list(words.values()))
    said = {word.text: word.weight for word in question.words}
    weights = telling * [said[word] for word in words]
    scores = _relative(bm25(counts, bags.lengths, telling))
    # Inside a file, the words that tell are those that few of its chunks have.
    by_file = np.split(counts, cuts)
    within = [
        _relative(bm25(own, lengths, np.sqrt(rarity(own) * weights)))
        for own, lengths in zip(by_file, np.split(bags.lengths, cuts), strict=True)
    ]
    # Among the candidates, they are those that few of the files have.
    in_files = np.array([own.sum(axis=0) for own in by_file])
    rare = _relative(bm25(counts, bags.lengths, np.sqrt(rarity(in_files) * weights)))
    names = TermBags(packed_terms_of([file.path.rpartition("/")[2] for file in files]))
    has = counts > 0
    nearby = has | np.roll(has, 1, axis=0) | np.roll(has, -1, axis=0)

    def files_best(values: Array) -> Array:
        return np.repeat([own.max() for own in np.split(values, cuts)], sizes)

    return {
        "text: rank": np.log1p(len(scores) - np.sort(scores).searchsorted(scores, "right")),
        "text: within the file": np.concatenate(within),
        "text: rare words": rare,
        "text: words nearby": nearby @ telling / (telling.sum() or 1),
        "text: file's best": files_best(scores),
        "text: file's best rare words": files_best(rare),
        "text: like files": np.repeat(_crowding((in_files > 0) * np.sqrt(telling), 8), sizes),
        "text: like names": np.repeat(_crowding((names.counts(words) > 0) * telling, 4), sizes),
        "text: identifiers": _shared_identifiers(question, bodies),
    }


def _crowding(rows: Array, sharpness: int) -> Array:
    """How many files match the task in the same way. One of many siblings is less likely meant."""
    unit = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    alike: Array = np.log1p(((unit @ unit.T) ** sharpness).sum(axis=1))
    return alike


def _shared_identifiers(question: Question, bodies: list[str]) -> Array:
    """Those that the task spells as code does. One that is in few chunks counts most."""
    asked = set(filter(_COMPOUND.search, _IDENTIFIER.findall(question.text)))
    asked.update(_IDENTIFIER.findall(" ".join(name for name in question.names if " " not in name)))
    shared = [
        sorted(asked.intersection(_IDENTIFIER.findall(body))) if asked else [] for body in bodies
    ]
    holders = Counter(name for names in shared for name in names)
    signal: Array = np.log1p([3 * sum(holders[name] ** -0.5 for name in names) for names in shared])
    return signal


def _relative(values: Array) -> Array:
    relative: Array = values / (values.max(initial=0) or 1)
    return relative
