"""Compare the vectors of a question and of the names in its best files.

Invariant: this sees spelling where keywords see none: other word forms, shortened words and words
run together. It reorders files that keywords found, and finds none itself.
"""

import numpy as np

from theus.search.question import STOP_WORDS, Question
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array
from theus.text.terms import words
from theus.text.vectors import SCALE, embed

_MOST_WORDS = 24
_BEST_NAMES = 3
# Below this cosine, two words are alike by chance.
_ALIKE = 0.5


def likeness(
    index: SearchIndex, question: Question, files: dict[int, list[int]]
) -> dict[int, tuple[float, float]]:
    """For each unit, given with its best documents: how like the question their names are, and
    how far the words of its own name are like some word of the question. Both run up to 1.
    """
    title = question.text.partition("\n")[0] if question.is_pasted else question.text
    asked = [word for word in words(title) if word not in STOP_WORDS][:_MOST_WORDS]
    if not asked:
        return {}
    labels = [[index.label(each) for each in documents] for documents in files.values()]
    titles = [
        words(index.label(int(index.firsts[unit])).partition(".")[0]) or [""] for unit in files
    ]
    by_name = _closest(labels, [" ".join(asked)])
    by_title = _closest(titles, asked)
    return {
        unit: (
            max(0.0, float(np.sort(names)[-_BEST_NAMES:].sum()) / _BEST_NAMES),
            float((parts * (parts > _ALIKE)).mean()),
        )
        for unit, names, parts in zip(files, by_name, by_title, strict=True)
    }


def _closest(groups: list[list[str]], asked: list[str]) -> list[Array]:
    """For each name in each group, its greatest cosine with one of `asked`."""
    vectors = embed([*asked, *(name for group in groups for name in group)]).astype(np.int32)
    cosines = (vectors[len(asked) :] @ vectors[: len(asked)].T).max(axis=1) / SCALE**2
    return np.split(cosines, np.cumsum([len(group) for group in groups])[:-1])
