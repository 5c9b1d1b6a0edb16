"""Say how likely each chunk of the best files is to be what a task needs.

The model is a softmax over a weighted sum of named signals, fitted to the lines that real commits
changed. `weights.json` has one set of weights for a repository with history, and one for without.
"""

import os
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import islice

import numpy as np
from msgspec import json

from theus.context.signals import CandidateFile, Signals, signals_of
from theus.history.log import CommitLog
from theus.search.files import FileRanking
from theus.search.question import asks_for_change
from theus.store.postings.segment import Array

WEIGHTS_PATH = os.path.join(os.path.dirname(__file__), "weights.json")
WITH_HISTORY, WITHOUT_HISTORY = "with history", "without history"
# Besides the best files: those that commits with the most like messages changed, and tests, docs
# and the like.
_FROM_HISTORY, _LIKE_COMMITS, _SUPPORTING = 3, 20, 3
# Commits to main code cannot teach what tests and docs are worth. In log odds: for a file of a role
# that the task asks for, for one of another, and for one in no language that Theus reads.
_ASKED_ROLE, _OTHER_ROLE, _UNPARSED = 3.0, -3.0, -1.0
# Nor can they teach what answers a question, as search was tuned to. There, the likeliest chunk
# of each of search's best files has at least this chance.
_LEAST_FOR_BEST = (0.08, 0.06, 0.04, 0.03, 0.03)


def candidates(
    ranking: FileRanking, log: CommitLog, most: int, texts_of: Callable[[str], list[str]]
) -> tuple[list[CandidateFile], Signals]:
    """About the `most` best files, and the signals of their chunks. There may be none."""
    question = ranking.question

    def is_main(path: str) -> bool:
        roles = ranking.roles_of(path)
        return roles is not None and not roles & ~question.roles

    paths = list(islice(filter(is_main, ranking.paths), most))
    worded = islice(filter(is_main, ranking.by_words), most // 2)
    paths += (path for path in worded if path not in paths)
    supporting = [path for path in ranking.paths[:most] if not is_main(path)]
    paths += supporting[: max(_SUPPORTING, most - len(paths))]
    likeness = log.likeness({word.text: word.weight for word in question.words})
    votes: Counter[str] = Counter()
    for age in np.argsort(-likeness, kind="stable")[:_LIKE_COMMITS].tolist():
        votes.update(dict.fromkeys(log.paths_of(age), likeness[age] ** 2 * log.weights[age]))
    recalled = (path for path, _ in (+votes).most_common() if path not in paths and is_main(path))
    paths += islice(recalled, _FROM_HISTORY if paths else 0)
    files = [CandidateFile(ranking.match(path), texts_of(path)) for path in paths]
    if not (files := [file for file in files if file.chunks]):
        return [], {}
    histories = log.histories([file.path for file in files], likeness) if log.commits else []
    return files, signals_of(question, ranking.words, files, histories)


def probabilities(files: list[CandidateFile], signals: Signals, ranking: FileRanking) -> Array:
    """For each chunk of each file, in order. They add up to 1."""
    models = _models()
    has_history = signals.keys() >= models[WITH_HISTORY].keys()
    weights = models[WITH_HISTORY if has_history else WITHOUT_HISTORY]
    odds = np.sum([weight * signals[name] for name, weight in weights.items()], axis=0)
    sizes = [len(file.chunks) for file in files]
    roles = np.repeat([file.match.roles for file in files], sizes)
    odds += np.where(roles & ranking.question.roles, _ASKED_ROLE, _OTHER_ROLE * (roles > 0))
    unparsed = [not file.match.nodes[0].language and not file.match.roles for file in files]
    odds += _UNPARSED * np.repeat(unparsed, sizes)
    shares: Array = np.exp(odds - odds.max())
    shares /= shares.sum()
    best = [] if asks_for_change(ranking.question) else ranking.paths
    by_path = dict(zip((f.path for f in files), np.split(shares, np.cumsum(sizes)), strict=False))
    for path, least in zip(best, _LEAST_FOR_BEST, strict=False):
        if (own := by_path.get(path)) is not None:
            own[own.argmax()] = max(own.max(), least)
    shares /= shares.sum()
    return shares


@cache
def _models() -> dict[str, dict[str, float]]:
    with open(WEIGHTS_PATH, "rb") as file:
        return json.decode(file.read(), type=dict[str, dict[str, float]])
