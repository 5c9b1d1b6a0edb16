"""What a script reads from the environment, and which file it sources."""

import pytest
from msgspec.msgpack import decode

from tests.languages.vfs import target, vfs_of
from theus.extract.facts import extract
from theus.languages.registry import language_of
from theus.model.declarations import Bodies


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('echo "$TOKEN" ${REGION:-eu} $lower $1 $RANDOM', {"TOKEN", "REGION"}),
        ('PORT="${PORT:-80}"', {"PORT"}),
        ('use() { echo "$OWN"; }\nset_up() { OWN=1; }', set()),
        ("read -r LINE; for ITEM in a; do echo $LINE $ITEM; done", set()),
        ("f() { local MINE; echo $MINE; }", set()),
        ("MODE=1 run; export HOST; echo $MODE $HOST", {"MODE", "HOST"}),
        ("echo '$QUOTED' # $SAID", set()),
    ],
)
def test_only_what_is_read_and_not_set_is_from_the_environment(text, expected):
    bodies = decode(extract("a.sh", text, language_of("a.sh", text)).bodies, type=Bodies)
    assert {use.name for use in bodies.entities} == expected


def test_a_path_known_only_by_its_end_must_fit_one_file():
    vfs = vfs_of("bin/run.sh a/util.sh b/util.sh a/only.sh")
    assert target(vfs, "bin/run.sh", "*/only.sh") == "a/only.sh"
    assert target(vfs, "bin/run.sh", "*/util.sh") == "outside"
