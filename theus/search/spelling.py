"""Find what the repository calls a word that it does not have: typos, abbreviations and the like.

Invariant: the vectors only propose. Each proposal is checked letter by letter, so a word that
resembles nothing finds nothing.
"""

from theus.store.postings.index import SearchIndex
from theus.text.terms import words
from theus.text.vectors import embed

_NEIGHBOURS = 200
_SHORTEST_TYPO = 4
_LONGEST_TYPO = 80


def nearest_labels(index: SearchIndex, text: str) -> list[str]:
    """The labels whose vectors lie closest to that of `text`, closest first."""
    closest = index.best(index.dot(embed([text])[0]), _NEIGHBOURS)
    return list(dict.fromkeys(map(index.label, closest)))


def respell(index: SearchIndex, text: str) -> list[str]:
    """The words, in a row in some label, that `text` most likely means. Empty if there are none."""
    typed = "".join(words(text))
    if not (_SHORTEST_TYPO <= len(typed) <= _LONGEST_TYPO) or typed.isdigit():
        return []
    allowed = 1 if len(typed) < 9 else 2 if len(typed) < 18 else 3
    runs: dict[str, list[str]] = {}
    labels = [words(label)[:_LONGEST_TYPO] for label in nearest_labels(index, text)]
    for parts in labels:
        for start in range(len(parts)):
            for end in range(start + 1, len(parts) + 1):
                joined = "".join(parts[start:end])
                if len(joined) > len(typed) + allowed:
                    break
                if len(joined) >= len(typed) - allowed:
                    runs.setdefault(joined, parts[start:end])
    best: list[str] = []
    for joined, run in runs.items():
        if _may_be_meant(typed, joined):
            while allowed >= 0 and within_edits(typed, joined, allowed):
                best, allowed = run, allowed - 1
    return best or _written_out(typed, labels)


def within_edits(one: str, other: str, edits: int) -> bool:
    """Whether so many insertions, deletions, changes or swaps of neighbours make them equal."""
    if one == other:
        return True
    if edits == 0 or abs(len(one) - len(other)) > edits:
        return False
    same = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    if same is None:
        return True
    one, other = one[same:], other[same:]
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return any(within_edits(*rest, edits - 1) for rest in rests)


def _written_out(typed: str, labels: list[list[str]]) -> list[str]:
    """The first word that `typed` abbreviates, as `auth` does `authenticate`."""
    longer = (word for parts in labels for word in parts if len(word) >= len(typed) + 3)
    return next(([word] for word in longer if word.startswith(typed)), [])


def _may_be_meant(typed: str, word: str) -> bool:
    """Short words one letter apart are mostly other words: `helm` is no typo of `help`."""
    if len(typed) > 6:
        return True
    return (
        sorted(typed) == sorted(word)
        or (len(word) > max(len(typed), 4) and typed[0] == word[0])
        or (len(typed) == 6 and typed[0] == word[0])
    )
