"""Outside git, the walk must see what git would."""

import random
import shutil
import sys

import pytest

from tests.support import git
from theus.source.patterns import IgnoreFile
from theus.source.walk import walk

FOLDERS = ["a", "b", "ab", "[a]", "a.d"]
FILES = ["x", "a.py", "b.py", "a7.py", "#c", "!d", "e f", "g ", "é", "-", "]", "aba"]
SEGMENTS = [
    *FOLDERS,
    *FILES,
    *("*", "*", "**", "**", "***", "?", "??", "*.py", "a*", "*a*", "*a*a", "*?", "a?.py", "*b**"),
    *("[ab]", "[!a]*", "[^a]", "[a-c].py", "[b-a]", "[]]", "[a-]", "[", "[!]", "[a/b]", r"[\]]"),
    *("a[[:digit:]].py", "[[:alpha:]-]", "[[:punct:]]*", "[[:no:]]", "[[:digit:]-b]", "[+-\\-]"),
    *(r"\#c", r"\!d", "g\\ ", r"\[a\]", "a\\", r"\*", "", "."),
]


def random_rules(rng):
    lines = []
    for _ in range(rng.randint(1, 6)):
        body = "/".join(rng.choices(SEGMENTS, k=rng.choice([1, 1, 1, 2, 2, 3, 4])))
        start = rng.choice(["", "", "", "/", "!", "!", "!/", "**/"])
        lines.append(start + body + rng.choice(["", "", "", "", "/", "  ", "/**", "\t"]))
    return rng.choice(["", "\ufeff"]) + rng.choice(["\n", "\r\n"]).join(lines)


@pytest.mark.skipif(sys.platform != "linux", reason="git folds case and names elsewhere")
@pytest.mark.parametrize("seed", range(5))
def test_the_fallback_agrees_with_git(repo, seed):
    rng = random.Random(seed)
    for case in range(60):
        for _ in range(20):
            path = "/".join([str(case), *rng.choices(FOLDERS, k=rng.randint(0, 3))])
            repo.write({f"{path}/{rng.choice(FILES)}": ""})
        for folder in ("", *rng.sample(FOLDERS, 2)):
            repo.write({f"{case}/{folder}/.gitignore": random_rules(rng)})
    git(repo.root, "init", "-q")
    seen = set(git(repo.root, "ls-files", "-zo", "--exclude-standard").split("\0")[:-1])
    assert 300 < len(seen) < 1200
    assert set(walk(str(repo.root)).files) == seen
    shutil.rmtree(repo.root / ".git")
    assert set(walk(str(repo.root)).files) == seen


def test_no_pattern_makes_matching_exponential():
    rules = IgnoreFile(b"*a" * 40 + b"*b\n" + b"**/a/" * 40 + b"b\n")
    assert rules.excludes("a" * 200) is None
    assert rules.excludes("a/" * 200 + "c") is None
    assert rules.excludes("a/" * 200 + "b") is True
