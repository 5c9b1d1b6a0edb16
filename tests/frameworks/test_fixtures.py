import pytest

from tests.expectations import mismatches, observed, read_fixture
from tests.support import FIXTURES
from theus import Project
from theus.frameworks.inspection import frameworks
from theus.languages.registry import languages

FOLDER = FIXTURES / "frameworks"
CASES = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.glob("*/*.txt"))


@pytest.mark.parametrize("case", CASES)
def test_a_fixture_gives_what_it_expects_and_no_other_entity(repo, case, check_snapshot):
    files, expected = read_fixture((FOLDER / case).read_text(encoding="utf-8"))
    graph = repo.write(files).graph()
    unasked = {place: set() for place in observed(graph) if place[2] == "declares"}
    assert expected
    assert all(edge.get("lines") for edge in graph["edges"] if edge.get("kind") == "call")
    assert [s for s in Project(repo.root).status().skipped if "entities" in s.reason] == []
    assert mismatches(unasked | expected, graph) == []
    check_snapshot(FOLDER / case, graph)


def test_every_query_compiles_in_each_of_its_languages(repo):
    suffixes = {language.name: language.suffixes for language in languages()}
    for number, framework in enumerate(each for each in frameworks() if each.query):
        for name in set(framework.languages) - {"vue", "svelte"}:
            repo.write({f"f{number}{suffixes[name][0]}": " ".join(framework.words)})
    repo.graph()
    assert [s for s in Project(repo.root).status().skipped if "entities" in s.reason] == []
