"""Put the selected tests in the order in which they are likeliest to fail."""

import math
from collections import Counter
from collections.abc import Sequence

from theus.model.impact import Change, SelectedTest
from theus.text.terms import stem, words

# How many sure steps it is worth that a test's name has all the telling words of a change.
_NAMED_ALIKE = 8.0
# And what a test loses for each doubling of those before it that were reached the same way.
_REPEATED = 1.0


def likeliest_first(tests: list[SelectedTest], changes: Sequence[Change]) -> list[SelectedTest]:
    """Near ones first, and those named like the change. Tests of one kind do not crowd the top."""
    named = [set(map(stem, words(test.name))) for test in tests]
    holders = Counter(word for each in named for word in each)
    asked = {stem(word) for change in changes for word in words(change.node.id.partition(":")[2])}
    weights = {word: math.log(len(tests) / holders[word]) for word in asked if word in holders}
    scale = _NAMED_ALIKE / max(math.log(len(tests) or 1), 1)
    costs = [
        test.reached.cost - scale * sum(weights.get(word, 0) for word in sorted(own))
        if test.reached.depth
        else -math.inf
        for test, own in zip(tests, named, strict=True)
    ]
    seen = Counter[tuple[str | None, str]]()
    for at in sorted(range(len(tests)), key=costs.__getitem__):
        reached = tests[at].reached
        seen[way := (reached.node.path, reached.through.id if reached.through else "")] += 1
        costs[at] += _REPEATED * math.log2(seen[way])
    return [tests[at] for at in sorted(range(len(tests)), key=costs.__getitem__)]
