"""Compare the vectors of a question and of the names in its best files.

Invariant: this sees spelling where keywords see none: other word forms, shortened words and words
run together. It reorders files that keywords found, and finds none itself.
"""

from heapq import nlargest
from itertools import islice

import numpy as np

from theus.search.question import STOP_WORDS, Question
from theus.store.postings.index import SearchIndex
from theus.text.terms import words
from theus.text.vectors import SCALE, embed

_MOST_WORDS = 24
_BEST_NAMES = 3


def likeness(
    index: SearchIndex, question: Question, files: dict[int, list[int]]
) -> dict[int, float]:
    """For each block, given with its best documents, the mean cosine of the closest few names."""
    title = question.text.partition("\n")[0] if question.is_pasted else question.text
    asked = " ".join([word for word in words(title) if word not in STOP_WORDS][:_MOST_WORDS])
    labels = [index.label(each) for documents in files.values() for each in documents]
    vectors = embed([asked, *labels]).astype(np.int32)
    cosines = iter((vectors[1:] @ vectors[0] / SCALE**2).clip(0).tolist())
    return {
        block: sum(nlargest(_BEST_NAMES, list(islice(cosines, len(documents))))) / _BEST_NAMES
        for block, documents in files.items()
    }
