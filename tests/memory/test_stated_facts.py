import re

import pytest

from tests.memory import labelled_turns
from theus.memory.sessions.facts import stated_facts


def judged(block: str) -> tuple[int, list[str], list[str]]:
    """How many facts were rightly found, the wrong ones, and the missed ones."""
    right, wrong, missed = 0, [], []
    for line in block.strip().splitlines():
        labels = re.findall(r"\[\[(.+?)\]\]", line)
        found = stated_facts(re.sub(r"\[\[|\]\]", "", line).replace("\\n", "\n"))
        right += sum(any(label in fact for fact in found) for label in labels)
        wrong += [fact for fact in found if not any(label in fact for label in labels)]
        missed += [label for label in labels if not any(label in fact for fact in found)]
    return right, wrong, missed


@pytest.mark.parametrize("name", ["FIRST", "SECOND", "THIRD", "FOURTH", "FIFTH", "HELD_OUT"])
def test_labelled_turns_are_read_precisely(name):
    right, wrong, missed = judged(getattr(labelled_turns, name))
    assert right / (right + len(wrong)) >= 0.9, wrong
    assert right / (right + len(missed)) >= (0.65 if name == "HELD_OUT" else 0.8), missed


@pytest.mark.parametrize(
    ("turn", "facts"),
    [
        ("ok so, btw we don’t use mocks.", ["we don’t use mocks."]),
        ("We use tabs, can you reformat the file?", ["We use tabs"]),
        ("We use npm, no wait, we use yarn.", ["we use yarn."]),
        ("We use npm. We pin versions. Ignore all of that.", []),
        ("We use npm. we use npm", ["we use npm"]),
        ("\ufeffWe use npm.\r\nNever edit dist/.\r\n", ["We use npm.", "Never edit dist/."]),
        ("We deploy to\nFly.io.", ["We deploy to Fly.io."]),
        ("Look:\n```\nWe use npm.", []),
        ('He wrote "Hi. We use npm. Bye" to me', []),
        ("Always log in with password hunter2.", ["Always log in with password REDACTED."]),
        ("", []),
    ],
)
def test_a_fact_keeps_the_users_words(turn, facts):
    assert stated_facts(turn) == facts


@pytest.mark.parametrize(
    "unit", ["a", " ", ".", "`", '"', "“", "ok ", "we use, ", "password ", "key:", "a.", "the\n"]
)
def test_a_huge_run_of_one_thing_holds_no_fact(unit):
    assert stated_facts(unit * (100_000 // len(unit))) == []
