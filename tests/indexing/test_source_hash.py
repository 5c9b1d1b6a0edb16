import os
import shutil
import tomllib
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from theus.indexing.source_hash import HASH_FILE, PACKAGES, SUFFIXES, compute_hash, source_hash

CHECKOUT = Path(__file__).parents[2]
HOME = CHECKOUT / "theus"


def test_it_covers_indexing_and_all_that_indexing_may_import():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    below = {name.strip() for row in layers[layers.index("indexing") :] for name in row.split("|")}
    assert set(PACKAGES) == {name for name in below if (HOME / name).is_dir()}
    files = [path for package in PACKAGES for path in (HOME / package).rglob("[!.]*.*")]
    assert {path.suffix for path in files if "__pycache__" not in path.parts} == set(SUFFIXES)


def test_it_follows_content_and_not_place(tmp_path):
    home = shutil.copytree(HOME, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    assert source_hash(home) == source_hash(HOME)
    (home / "cli" / "query.py").write_text("")
    assert source_hash(home) == source_hash(HOME)
    next(home.glob("languages/python/*.scm")).write_text("")
    assert source_hash(home) != source_hash(HOME)


def test_a_wheel_holds_the_hash_of_its_checkout_and_an_editable_one_holds_none(tmp_path):
    def built(version):
        (wheel,) = WheelBuilder(os.fspath(CHECKOUT)).build(directory=tmp_path, versions=[version])
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(tmp_path / version)
        return tmp_path / version / "theus"

    home = built("standard")
    assert (home / HASH_FILE).read_text() == compute_hash(home) == source_hash(HOME)
    shutil.rmtree(home / "languages")
    assert source_hash(home) == source_hash(HOME)
    assert not (built("editable") / HASH_FILE).exists()
