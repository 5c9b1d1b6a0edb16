import os

import pytest

from tests.support import write_files
from theus.config.folders import config_dir
from theus.config.settings import load_settings
from theus.errors import TheusError


def load(repo, shared):
    return load_settings(repo.write({".theus/config.toml": shared}).root)


def test_the_repository_overrides_the_user_up_to_a_cap(repo):
    write_files(config_dir(), {"config.toml": "[index]\nmax_file_bytes = 5\nparse_timeout = 7"})
    settings = load(repo, "[index]\nparse_timeout = 9999")
    assert (settings.index.max_file_bytes, settings.index.parse_timeout) == (5, 120)
    assert "held to 120" in settings.notices[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_usual_encoding_is_read(repo, encoding):
    assert load(repo, "[index]\r\nparse_timeout = 9\r\n".encode(encoding)).index.parse_timeout == 9


def test_a_misspelled_key_gets_a_hint(repo):
    assert "Did you mean index.parse_timeout?" in load(repo, "[index]\nparse_timout=1").notices[0]


@pytest.mark.parametrize(
    ("text", "cause"), [("[index", "not valid TOML"), ("index.parse_timeout = 0", "above 0")]
)
def test_a_bad_file_is_an_error_that_names_it(repo, text, cause):
    with pytest.raises(TheusError, match=rf"config\.toml.*{cause}"):
        load(repo, text)


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_a_link_out_of_the_repository_is_not_followed(repo, tmp_path):
    write_files(tmp_path, {"outside/config.toml": "index.parse_timeout = 1"})
    (repo.root / ".theus").symlink_to(tmp_path / "outside")
    settings = load_settings(repo.root)
    assert settings.index.parse_timeout == 30
    assert "links out" in settings.notices[0]


@pytest.mark.skipif(os.name != "posix", reason="needs pipes")
def test_a_pipe_in_place_of_the_users_file_is_an_error_and_no_wait(repo):
    os.makedirs(config_dir(), exist_ok=True)
    os.mkfifo(os.path.join(config_dir(), "config.toml"))
    with pytest.raises(TheusError, match=r"config\.toml is a pipe"):
        load_settings(repo.root)
