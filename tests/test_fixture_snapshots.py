import shutil

import pytest

from tests.graph_snapshots import FOLDER, snapshot_path
from tests.support import FIXTURES

REPOSITORIES = sorted((FIXTURES / "repos").iterdir())


@pytest.mark.parametrize("fixture", REPOSITORIES, ids=[each.name for each in REPOSITORIES])
def test_a_fixture_repository_keeps_its_graph(repo, fixture, check_snapshot):
    shutil.copytree(fixture, repo.root, dirs_exist_ok=True)
    check_snapshot(fixture, repo.graph())


def test_no_snapshot_outlives_its_fixture():
    fixtures = [*FIXTURES.glob("languages/*/*.txt"), *FIXTURES.glob("frameworks/*/*.txt")]
    assert set(FOLDER.rglob("*.graph")) <= set(map(snapshot_path, fixtures + REPOSITORIES))
