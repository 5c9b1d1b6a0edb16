"""In every language, an edit changes only the files whose recorded questions it touches."""

import random
from array import array

import pytest

from tests.expectations import read_fixture
from tests.resolve.files import Files
from tests.support import FIXTURES
from theus.resolve.changes import changed_keys
from theus.resolve.resolver import Resolver
from theus.resolve.vfs import listing_keys


def resolved(files, order=sorted):
    resolver = Resolver(files)
    paths = order([path for path, facts in files.facts.items() if facts.bodies])
    return {path: resolver.resolve(path, files.facts[path].bodies) for path in paths}


def said(resolution):
    return set(resolution.edges), resolution.unresolved, resolution.steps


def stale(before, after, path):
    """The files whose edges or steps differ though no question of theirs is said to have."""
    sides = [f.facts[path].declarations if path in f.facts else None for f in (before, after)]
    keys = changed_keys(path, *sides) | listing_keys(before.paths(), after.paths())
    old, new = resolved(before), resolved(after, order=reversed)
    return [
        other
        for other in old.keys() - {path}
        if keys.isdisjoint(array("Q", old[other].lookups)) and said(old[other]) != said(new[other])
    ]


@pytest.mark.parametrize("folder", sorted(p.name for p in (FIXTURES / "languages").iterdir()))
def test_no_edit_leaves_another_file_stale(folder):
    rng = random.Random(folder)
    for fixture in sorted((FIXTURES / "languages" / folder).glob("*.txt")):
        texts = read_fixture(fixture.read_text(encoding="utf-8"))[0]
        whole = Files(texts)
        for path in rng.choices(sorted(texts), k=6 if len(texts) > 1 else 0):
            lines = texts[path].split("\n")
            del lines[rng.randrange(len(lines))]
            others = {other: text for other, text in texts.items() if other != path}
            edited = Files(others if rng.random() < 0.2 else others | {path: "\n".join(lines)})
            assert not stale(whole, edited, path), (fixture.name, path)
            assert not stale(edited, whole, path), (fixture.name, path)


def test_an_edit_to_a_body_touches_no_question():
    before = Files({"a.py": "def f():\n    print(1)\n", "b.py": "from a import f\nf()\n"})
    after = Files(before.texts | {"a.py": "def g(): ...\n\ndef f():\n    print(g())\n"})
    keys = changed_keys("a.py", before.declarations("a.py"), after.declarations("a.py"))
    assert keys.isdisjoint(array("Q", resolved(before)["b.py"].lookups))
