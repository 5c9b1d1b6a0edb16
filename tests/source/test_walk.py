import os
import shutil
import subprocess
import sys
import threading

import pytest

from tests.support import Repo, git
from theus.errors import TheusError
from theus.model.paths import from_disk
from theus.source import git_files
from theus.source.git import run_git
from theus.source.walk import ignored, walk

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and owners")
is_superuser = os.name == "posix" and os.geteuid() == 0


@pytest.fixture(params=["git", "plain"])
def folder(request, repo):
    if request.param == "git":
        git(repo.root, "init", "-q")
    return repo


def empty(*paths):
    return dict.fromkeys(paths, "")


def files(repo, *exclude):
    return [path for path in walk(str(repo.root), exclude).files if ".gitignore" not in path]


def skipped(repo):
    return {entry.path: entry.reason for entry in walk(str(repo.root)).skipped}


def test_a_stamp_is_what_lstat_gives(folder):
    status = (folder.write({"a.py": "abc"}).root / "a.py").stat()
    stamp = (3, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
    assert walk(str(folder.root)).files == {"a.py": stamp}


def test_ignored_paths_are_named_with_folders_collapsed(folder):
    folder.write(empty("a.py", "a.log", "tmp/x/y.py", "old/b.py", "old/c.log", "lib/d.py", "d.py"))
    folder.write(
        {".gitignore": "*.log\ntmp/\n", ".theusignore": "old\n", "lib/.theusignore": "d.py"}
    )
    assert files(folder) == ["a.py", "d.py"]
    assert {entry.path: entry.reason for entry in ignored(str(folder.root))} == {
        "a.log": "ignored by git's rules",
        "tmp/": "ignored by git's rules",
        "old/": "ignored by .theusignore",
        "lib/d.py": "ignored by .theusignore",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_theusignore_counts_however_saved_and_even_if_git_ignores_it(folder, encoding):
    rules = "año.py\r\nb.py\r\n".encode(encoding)
    folder.write(empty("año.py", "b.py", "c.py") | {".theusignore": rules, ".gitignore": ".theus*"})
    assert files(folder) == ["c.py"]


def test_tracked_files_escape_gitignore_but_not_theusignore(repo):
    repo.write(empty("a.py", "b.py", "gone.py", "was/file.py", "now")).commit()
    (repo.root / "gone.py").unlink()
    shutil.rmtree(repo.root / "was")
    (repo.root / "now").unlink()
    repo.write({".gitignore": "a.py", ".theusignore": "b.py", "now/folder.py": "", "was": ""})
    assert files(repo) == ["a.py", "now/folder.py", "was"]
    assert skipped(repo) == {}


def test_own_folders_are_left_out(folder):
    folder.write(empty(".theus/memory/a.md", "store/graph.json", "store2/a.py"))
    assert files(folder, str(folder.root / "store")) == ["store2/a.py"]


def test_a_nested_repository_follows_its_own_git_rules(folder):
    inner = Repo(folder.root / "inner").write(empty("a.log", "kept.py", "draft.py")).commit()
    inner.write({".gitignore": "*.py\n", "new.py": ""})
    folder.write({".gitignore": "*.log\n", ".theusignore": "draft.py\n"})
    assert files(folder) == ["inner/a.log", "inner/kept.py"]


def test_submodules_are_entered_and_other_worktrees_are_not(repo, tmp_path):
    library = Repo(tmp_path / "library").write(empty("lib.py")).commit()
    repo.write(empty("a.py")).commit()
    for name in ("build", "absent"):
        git(repo.root, "-c", "protocol.file.allow=always", "submodule", "add", library.root, name)
    repo.commit()
    git(repo.root, "submodule", "deinit", "-f", "absent")
    git(repo.root, "worktree", "add", "trees/topic")
    assert files(repo) == [".gitmodules", "a.py", "build/lib.py"]
    assert skipped(repo) == {
        "absent/": "submodule that is not checked out",
        "trees/topic/": "another worktree of this repository",
    }


@pytest.mark.parametrize("rule", ["work/", "*", "work/app/*", "/work/*"])
def test_a_root_that_an_enclosing_repository_ignores_is_indexed(repo, rule):
    repo.write({".gitignore": rule}).commit()
    app = Repo(repo.root / "work/app").write(empty("a.py", "a.log") | {".gitignore": "*.log"})
    assert files(app) == ["a.py"]


@pytest.mark.parametrize("git_is", ["working", "missing", "refusing"])
def test_a_subfolder_takes_the_rules_above_it(repo, monkeypatch, git_is):
    repo.write({".gitignore": "*.log\n!keep.tmp\n/app/local.py\n"}).commit()
    repo.write({".git/info/exclude": "*.tmp\n"})
    app = Repo(repo.root / "app").write(empty("a.py", "a.log", "a.tmp", "keep.tmp", "local.py"))
    if git_is == "missing":
        monkeypatch.setenv("PATH", "")
    elif git_is == "refusing":
        if not is_superuser:
            pytest.skip("only the superuser can give a checkout away")
        os.chown(repo.root, 12345, 12345)
        assert run_git(str(repo.root), "ls-files").code == 128
    assert files(app) == ["a.py", "keep.tmp"]


@posix
def test_links_are_named_and_never_followed(folder, tmp_path):
    Repo(tmp_path / "outside").write({"x.py": "", "rules": "*"})
    folder.write(empty("real/a.py"))
    links = {"loop": ".", "twin.py": "real/a.py", "out": "../outside", "dead": "nowhere"}
    for name, target in (links | {".theusignore": "../outside/rules"}).items():
        (folder.root / name).symlink_to(target)
    assert files(folder) == ["real/a.py"]
    assert skipped(folder) == {
        "loop": "symbolic link to another path in the root",
        "twin.py": "symbolic link to another path in the root",
        "out": "symbolic link out of the root",
        "dead": "broken symbolic link",
    }


@posix
def test_tracked_paths_that_became_a_link_or_a_pipe(repo, tmp_path):
    repo.write(empty("lib/a.py", "pipe")).commit()
    (repo.root / "lib").rename(tmp_path / "moved")
    (repo.root / "lib").symlink_to(tmp_path / "moved")
    (repo.root / "pipe").unlink()
    os.mkfifo(repo.root / "pipe")
    assert files(repo) == []
    assert skipped(repo) == {"lib": "symbolic link out of the root", "pipe": "not a regular file"}


@posix
@pytest.mark.parametrize("inner", ["", "lib"])
def test_git_is_not_left_waiting_on_an_ignore_file_that_is_a_pipe(repo, monkeypatch, inner):
    repo.write(empty("lib/a.py")).commit()
    os.mkfifo(repo.root / ".gitignore")
    monkeypatch.setattr(git_files, "run_git", lambda *_: pytest.fail("git would hang"))
    assert [path[-4:] for path in walk(str(repo.root / inner)).files] == ["a.py"]


@posix
def test_an_unreadable_folder_fails_alone(folder):
    folder.write(empty("a.py", "deep/closed/b.py"))
    # The superuser reads every folder unless it gives that right up.
    limit = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * is_superuser
    if limit and (not shutil.which("setpriv") or subprocess.call([*limit, "true"])):
        pytest.skip("cannot give up the superuser's rights")
    script = (
        "import sys; from theus.source.walk import walk; found = walk(sys.argv[1]);"
        "print(*found.files, *(f'{s.path} {s.reason}' for s in found.failed))"
    )
    (folder.root / "deep/closed").chmod(0)
    try:
        output = subprocess.check_output([*limit, sys.executable, "-c", script, folder.root])
    finally:
        (folder.root / "deep/closed").chmod(0o700)
    assert output == b"a.py deep/closed/ unreadable: permission denied\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
def test_any_file_name(folder):
    names = ["caf\udce9/a.py", "new\nline.py", "-a b.py", "仓库/货.py", 'q"\\.py', " ", "c#/1%.py"]
    folder.write(empty(*names, "x\udce9.log") | {".gitignore": b"x\xe9.log"})
    assert files(folder) == sorted(map(from_disk, names))


@pytest.mark.parametrize(
    ("artifact", "beside"),
    [
        ("node_modules/pad/index.js", []),
        ("myenv/lib/x.py", ["myenv/pyvenv.cfg"]),
        ("target/debug/x.rs", ["Cargo.toml"]),
        ("build/lib/x.py", ["setup.py"]),
        ("cmake-out/x.c", ["cmake-out/CMakeCache.txt"]),
        ("dist/app.js", ["package.json", "src/main.ts"]),
        ("lib/cart.js", ["package.json", "src/cart.ts"]),
    ],
)
def test_artifacts_are_skipped_unless_theusignore_keeps_them(folder, artifact, beside):
    name = artifact.partition("/")[0]
    folder.write(empty(artifact, *beside))
    assert artifact not in files(folder)
    assert list(skipped(folder)) == [f"{name}/"]
    assert artifact in files(folder.write({".theusignore": f"!{name}/"}))


@pytest.mark.parametrize(
    "paths",
    [
        ["build/__init__.py", "build/lib/a.py", "setup.py"],
        ["dist/index.js", "package.json"],
        ["build/release.js", "package.json", "src/main.js"],
        ["lib/index.js", "package.json", "src/index.js"],
        ["src/acme/target/A.java", "src/acme/out/B.java", "pom.xml"],
        ["env/a.py", "venv/b.py", "vendor/c.py", "coverage/d.py"],
        ["native/CMakeCache.txt", "native/CMakeLists.txt", "native/a.c"],
    ],
)
def test_a_name_alone_is_no_evidence(folder, paths):
    assert files(folder.write(empty(*paths))) == sorted(paths)


def test_tracked_folders_need_stronger_evidence(repo):
    kept = ["Cargo.toml", "package.json", "src/node_modules/own.js", "target/deep/arm.rs"]
    repo.write(empty(*kept, "node_modules/pad/index.js")).commit()
    assert files(repo) == kept


@posix
def test_git_runs_nothing_from_the_repository_and_ignores_a_hook_s_variables(
    repo, tmp_path, monkeypatch
):
    other = Repo(tmp_path / "other").write(empty("b.py")).commit()
    repo.write({"a.py": "", "git": f"#!/bin/sh\ntouch {tmp_path}/ran\n"}).commit()
    (repo.root / "git").chmod(0o755)
    git(repo.root, "config", "core.fsmonitor", str(repo.root / "git"))
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("PATH", f".:{os.environ['PATH']}")
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other.root / ".git/index"))
    assert run_git(str(repo.root), "ls-files").output == b"a.py\ngit\n"
    assert not (tmp_path / "ran").exists()


def test_a_git_tree_is_walked_without_pathspec(repo):
    repo.write({"a.py": "", ".gitignore": "*.log"}).commit()
    script = "import sys, theus.source.walk as w; w.walk('.'); print('pathspec' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=repo.root).strip() == b"False"
    )


def test_a_missing_root_is_an_error(tmp_path):
    with pytest.raises(TheusError, match="Cannot list"):
        walk(str(tmp_path / "absent"))


@posix
@pytest.mark.parametrize("added_meanwhile", [(), ("a/new.py",), ("z.py",)])
def test_a_slow_git_gives_the_same_listing(repo, tmp_path, monkeypatch, added_meanwhile):
    repo.write(dict.fromkeys(("a/b/kept.py", "a/gone.py", "linked/secret.py", "top.py"), ""))
    repo.commit()
    repo.write(dict.fromkeys(("a/new.py", "c/new.py", "z.py"), ""))
    (repo.root / "a/gone.py").unlink()
    (repo.root / "linked").rename(tmp_path / "outside")
    (repo.root / "linked").symlink_to(tmp_path / "outside")
    monkeypatch.setattr(git_files, "_QUICK_SECONDS", 60)
    expected = walk(str(repo.root))
    others = set(threading.enumerate())

    def slow_git(folder, *arguments):
        if "--others" in arguments:
            for thread in set(threading.enumerate()) - others:
                thread.join()
            git(repo.root, "add", "--", *added_meanwhile)
        return run_git(folder, *arguments)

    monkeypatch.setattr(git_files, "_QUICK_SECONDS", 0)
    monkeypatch.setattr(git_files, "run_git", slow_git)
    assert walk(str(repo.root)) == expected
    assert list(expected.files) == ["a/b/kept.py", "a/new.py", "c/new.py", "top.py", "z.py"]
