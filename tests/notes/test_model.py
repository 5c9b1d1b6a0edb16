"""Search by meaning. This is the one test that uses the network."""

import os
import shutil
from pathlib import Path

import pytest

from tests.notes.test_recall import NOTES, note_all, texts
from theus import Project

OWN_SETTINGS = "# Mine\r\n[memory]\r\nrecall_limit = 7  # few\r\n"
QUESTION = "is it fine to go to production just before the weekend?"


def settings_file():
    path = Path(os.environ["THEUS_CONFIG_DIR"], "config.toml")
    path.parent.mkdir(exist_ok=True)
    return path


def test_a_real_model_finds_a_paraphrase_and_its_loss_costs_no_answer(repo):
    pytest.importorskip("onnxruntime", reason="needs the extra `semantic`")
    project = Project(repo.write({"a.py": "def f(): ...\n"}).root)
    note_all(project)
    before = repo.graph()
    assert NOTES[2] not in texts(project.recall(QUESTION))
    settings_file().write_bytes(OWN_SETTINGS.encode())
    done = repo.run("model", "install")
    if "Cannot download" in done.stderr:
        pytest.skip(f"the Hub cannot be reached: {done.stderr}")
    folder = Path(done.stdout.strip())
    assert settings_file().read_bytes().startswith(OWN_SETTINGS.encode())

    assert texts(project.recall(QUESTION))[0] == NOTES[2]
    best = project.query(QUESTION, types=["memory"]).results[0]
    assert (best.node.text, list(best.parts)) == (NOTES[2], ["meaning"])
    assert NOTES[2] in project.context(QUESTION).text
    assert project.recall("volcanic eruptions in Iceland").results == []
    assert repo.graph() == before

    own = shutil.copytree(folder, folder.with_name("own"))
    assert repo.run("model", "install", str(own)).stdout.strip() == str(own)
    (own / "onnx" / "model_quantized.onnx").write_bytes(b"cut off")
    found = project.recall("cents")
    assert texts(found) == NOTES[:1]
    assert "keywords alone, as the model of search.model is damaged" in found.notices[0]


def test_a_missing_model_is_told(repo):
    settings_file().write_text('[search]\nmodel = "nowhere"\n')
    project = Project(repo.write({"a.py": ""}).root)
    note_all(project)
    found = project.recall("cents")
    assert texts(found) == NOTES[:1]
    assert "is missing" in found.notices[0]


def test_a_repository_cannot_name_a_model(repo):
    repo.write({".theus/config.toml": '[search]\nmodel = "models/mine"\n', "a.py": ""})
    note_all(Project(repo.root))
    assert "only your own file can set it" in repo.run("recall", "cents").stderr


def test_a_folder_without_a_model_changes_no_setting(repo):
    done = repo.run("model", "install", str(repo.root))
    assert (done.returncode, settings_file().exists()) == (2, False)
    assert "has no ONNX file" in done.stderr
