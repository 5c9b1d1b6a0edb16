"""On random graphs full of cycles, a file's results and steps are the same whatever ran before."""

import random
from collections import Counter

import pytest

from theus.resolve import memo as memo_module
from theus.resolve.memo import LimitError, Memo


class Program:
    """Which key a key asks for next depends on the answers so far, as in the evaluator."""

    def __init__(self, seed, max_steps):
        self.seed, self.memo, self.runs = seed, Memo(max_steps), Counter()

    def value(self, key):
        self.runs[key] += 1
        self.memo.lookups.append(key)
        self.memo.spend(key % 3)
        result = key
        for turn in range(key % 3):
            rng = random.Random(f"{self.seed} {key} {turn} {result % 2}")
            result = 31 * result + (self.memo.recall(self.value, rng.randrange(24)) or 7)
        return result % 1009

    def file(self, keys):
        self.memo.start_file()
        results = []
        for key in keys:
            try:
                results.append(self.memo.recall(self.value, key))
            except LimitError:
                results.append("limit")
        return results, self.memo.steps, self.memo.finish_file()


@pytest.mark.parametrize(("depth", "max_steps"), [(60, 10**6), (5, 10**6), (60, 40), (5, 40)])
def test_a_file_gets_the_same_from_a_used_memo_as_from_a_new_one(monkeypatch, depth, max_steps):
    monkeypatch.setattr(memo_module, "_MAX_DEPTH", depth)
    limited = 0
    for seed in range(100):
        rng, used = random.Random(seed), Program(seed, max_steps)
        for _ in range(8):
            keys = rng.sample(range(24), 4)
            warm, cold = used.file(keys), Program(seed, max_steps).file(keys)
            limited += "limit" in cold[0]
            if cold[1] <= max_steps:
                assert warm == cold, seed
            else:
                assert (warm[0], warm[1] > max_steps) == (cold[0], True), seed
    assert bool(limited) == (depth < 60 or max_steps < 10**6)


def test_what_met_a_cycle_is_not_worked_out_again_for_each_file():
    for seed in range(20):
        program = Program(seed, 10**6)
        program.file(range(24))
        program.runs.clear()
        program.file(range(24))
        assert not program.runs
