def test_the_settings_assign_a_language_to_other_names(repo):
    files = {"a.inc": "<?php function rate() {}\n", "BUILD.x": "def total(): ...\n"}
    assert repo.write(files).commit().run("show", "rate").returncode == 1
    repo.write({".theus/config.toml": '[index.suffixes]\n".INC" = "php"\n"build.*" = "python"\n'})
    found = [repo.json("show", name)["results"][0]["language"] for name in ("rate", "total")]
    assert found == ["php", "python"]
    repo.commit().write({"a.inc": "<?php function rate() { return 1; }\n"})
    assert [node["label"] for node in repo.json("impact", "--diff", "HEAD")["changed"]] == ["rate"]


def test_a_language_that_is_not_known_is_an_error(repo):
    done = repo.write({".theus/config.toml": '[index.suffixes]\n".inc" = "pph"\n'}).run("index")
    assert done.returncode == 2 and "'pph'" in done.stderr and " php," in done.stderr
