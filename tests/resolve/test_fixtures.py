import pytest

from tests.expectations import mismatches, read_fixture
from tests.support import FIXTURES

EACH = sorted((FIXTURES / "languages").glob("*/*.txt"))


@pytest.mark.parametrize("fixture", EACH, ids=[f"{f.parent.name}/{f.stem}" for f in EACH])
def test_the_graph_says_what_the_comments_do(repo, fixture, check_snapshot):
    files, expected = read_fixture(fixture.read_text(encoding="utf-8"))
    assert expected
    graph = repo.write(files).graph()
    wrong = mismatches(expected, graph)
    assert not wrong, "\n" + "\n".join(wrong)
    check_snapshot(fixture, graph)


def test_a_wrong_expectation_is_noticed(repo):
    files, expected = read_fixture("# file: a.py\ndef f(): ...\nf()  # calls: nothing\n")
    assert mismatches(expected, repo.write(files).graph()) == [
        "a.py:2 calls: expected [], got ['f']"
    ]
