"""Work grows with the repository and no faster, and no file takes more than its budget of it."""

import sys

import pytest

from tests.expectations import read_fixture
from tests.indexing.shop import json_files
from tests.resolve.files import Files
from tests.support import FIXTURES
from theus import Project
from theus.resolve.resolver import Resolver

CORE = """module App
  module Lent; end
  module Left
    include Right
  end
  module Right
    include Left
  end
  class Base
    include App::Left
  end
end
"""
PART = """module App
  module Left
    def left{n}; right{n}; end
  end
  module Right
    def right{n}; App::Model{n}.new.left{n}; end
  end
  class Base
    def base{n}; end
  end
  class Model{n} < App::Base
    def run; base0; App.missing{n}; end
  end
end
"""


def reopened(count):
    parts = {f"lib/part{n}.rb": PART.format(n=n) for n in range(count)}
    return parts | {"lib/core.rb": CORE, "lib/setup.rb": "module App\n  extend App::Lent\nend\n"}


def resolved(files, paths, **limit):
    resolver = Resolver(files, **limit)
    return {path: resolver.resolve(path, files.facts[path].bodies) for path in paths}


def calls_to_resolve(texts):
    """How many functions are called, which unlike time is the same on every machine."""
    files, calls = Files(texts), 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        resolved(files, texts)
    finally:
        sys.setprofile(None)
    return calls


def test_reopened_classes_that_mix_each_other_in_cost_the_same_for_each_file():
    small, large = (calls_to_resolve(reopened(count)) for count in (40, 160))
    assert large < 4.4 * small


def test_a_member_is_found_in_any_of_a_hundred_and_more_parts():
    edges = resolved(Files(reopened(150)), ["lib/part99.rb"])["lib/part99.rb"].edges
    calls = {edge.target for edge in edges if edge.kind == "call" and edge.confidence != "guess"}
    assert calls == {
        "symbol:lib/part0.rb::App.Base.base0",
        "symbol:lib/part99.rb::App.Left.left99",
        "symbol:lib/part99.rb::App.Model99",
        "symbol:lib/part99.rb::App.Right.right99",
    }


@pytest.mark.parametrize("folder", sorted(p.name for p in (FIXTURES / "languages").iterdir()))
def test_steps_and_where_they_run_out_do_not_depend_on_other_files(folder):
    def said(found):
        return found.edges, found.unresolved, found.steps, found.problem

    for fixture in sorted((FIXTURES / "languages" / folder).glob("*.txt")):
        files = Files(read_fixture(fixture.read_text(encoding="utf-8"))[0])
        paths = [path for path, facts in files.facts.items() if facts.bodies]
        most = max((found.steps for found in resolved(files, paths).values()), default=0)
        for limit in (most, most // 2, 0):
            alone = {p: said(resolved(files, [p], max_steps=limit)[p]) for p in paths}
            assert any(one[3] for one in alone.values()) == (limit < most)
            for order in (paths, paths[::-1]):
                together = resolved(files, order, max_steps=limit)
                assert {path: said(found) for path, found in together.items()} == alone


def chain(length):
    links = "".join(f"class C{n}(C{n + 1}): ...\n" for n in range(length))
    return f"{links}class C{length}:\n" + "".join(f"    def m{n}(s): ...\n" for n in range(20))


def test_a_file_past_its_budget_is_listed_until_what_it_uses_is_mended(repo):
    def skipped():
        assert repo.run("index").returncode == 0
        updated = json_files(Project(repo.root).index())
        listed = repo.run("status", "--skipped").stdout
        assert json_files(Project(repo.root).index(full=True)) == updated
        return [line for line in listed.splitlines() if "resolved in part" in line]

    def linked_and_unresolved():
        answers = [repo.json("callers", name) for name in ("m0", "m19")]
        return sorted((len(answer["results"]), answer["unresolved"]) for answer in answers)

    calls = "".join(f"    C0().m{n}()\n" for n in range(20))
    user = f"from base import C0\n\ndef use():\n{calls}"
    config = "index.resolve_steps = 500"
    repo.write({"base.py": chain(1), "user.py": user, ".theus/config.toml": config})
    assert skipped() == []

    repo.write({"base.py": chain(30)})
    (line,) = skipped()
    assert all(word in line for word in ("user.py", "500 steps", "index.resolve_steps"))
    assert linked_and_unresolved() == [(0, 1), (1, 0)]

    repo.write({"base.py": chain(2)})
    assert skipped() == []
    assert linked_and_unresolved() == [(1, 0), (1, 0)]

    repo.write({"base.py": chain(30)})
    assert skipped() == [line]
    repo.write({"user.py": "from base import C0\n\ndef use():\n    C0().m19()\n"})
    assert skipped() == []
