import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import pytest

from theus.text.tokens import estimate_tokens

THEUS = [sys.executable, "-P", "-m", "theus"]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs signals or a pseudo-terminal")


def test_a_query_builds_the_index_and_answers_in_each_format(theus):
    code, output, errors = theus("query", "vat_rate")
    assert (code, errors) == (0, "")
    assert output.startswith("shop/tax.py:1  function vat_rate\n")
    assert "called by total (shop/cart.py:3)" in output
    assert theus("query", "vat_rate", "--format", "markdown")[1].startswith("## `shop/tax.py:1`")
    results = ElementTree.fromstring(theus("query", "vat_rate", "--format", "xml")[1])
    assert results[0].get("name") == "vat_rate"
    cut = theus("query", "vat", "rate", "--budget", "50")[1]
    assert estimate_tokens(cut) <= 50
    assert cut.splitlines()[-1].startswith("Cut to fit")


def test_json_and_filters(theus):
    def ask(*options):
        return json.loads(theus("query", "vat_rate", "--format", "json", *options)[1])

    answer = ask("--budget", "1")
    assert list(answer) == ["query", "results", "subgraph", "notices"]
    assert answer["results"][0]["id"] == "symbol:shop/tax.py::vat_rate"
    assert {"score", "lines", "parts"} & set(answer["results"][0]) == {"score", "lines"}
    (explained,) = ask("--explain", "--limit", "1")["results"]
    assert explained["parts"] and "via" in explained
    assert {r["type"] for r in ask("--type", "file")["results"]} == {"file"}
    assert {r["path"] for r in ask("--path", "shop/c*")["results"]} == {"shop/cart.py"}


def test_a_miss_exits_1_with_valid_json(theus):
    code, output, errors = theus("query", "zzqxjk")
    assert (code, output) == (1, "")
    assert errors.endswith("Nothing matches. Try other words.\n")
    code, output, _ = theus("query", "zzqxjk", "--format", "json")
    assert (code, json.loads(output)["results"]) == (1, [])


def test_status_only_looks_and_a_query_refreshes(theus, shop):
    assert "not built" in theus("status")[1]
    status = json.loads(theus("status", "--format", "json")[1])
    assert not os.path.exists(status["store"])
    shop.write({"logo.py": b"\0\1\2" * 99})
    code, output, errors = theus("index", str(shop.root), "--strict")
    assert (code, errors) == (0, "")
    assert output.startswith("Indexed 2 files")
    assert Path(status["store"], "graph.json").is_file()
    assert "\n  logo.py: " in theus("status", "--skipped")[1]
    shop.write({"refund.py": "def refund(): ...\n"})
    assert theus("query", "refund", "--no-refresh")[0] == 1
    assert "stale; 1 file changed: refund.py" in theus("status")[1]
    assert theus("query", "refund")[0] == 0
    assert "Index      fresh\n" in theus("status")[1]


def test_strict_fails_on_a_file_that_could_not_be_parsed_in_time(theus, shop):
    slow = "".join(f"def f{n}(a): return a + {n}\n" for n in range(20_000))
    shop.write({"slow.py": slow, ".theus/config.toml": "index.parse_timeout = 0.001"})
    code, _, errors = theus("index", "--strict")
    assert code == 1
    assert "Not indexed: slow.py" in errors
    assert theus("index")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["qeury", "x"], "Did you mean 'query'?"),
        (["query"], "no question"),
        (["query", " "], "no question"),
        (["query", "x", "--limit", "0"], "--limit"),
        (["query", "x", "--type", "klass"], "'class'"),
        (["query", "x", "--batch"], "Leave TEXT out"),
        (["query", "--batch", "--format", "xml"], "JSON only"),
        (["index", "a", "--root", "b"], "Give one"),
        (["status", "--root", "gone\x1b[2J"], r"gone\x1b[2J does not exist"),
    ],
)
def test_an_error_is_short_and_exits_2(theus, arguments, cause):
    code, output, errors = theus(*arguments)
    assert (code, output) == (2, "")
    assert errors.startswith("Error: ") and cause in errors
    assert len(errors.splitlines()) <= 2


def test_a_bug_is_told_without_a_traceback(theus, monkeypatch):
    monkeypatch.setattr("theus.api.Project.status", lambda *_, **__: 1 / 0)
    code, _, errors = theus("status")
    assert code == 2
    assert errors.startswith("Error: ZeroDivisionError") and "THEUS_DEBUG" in errors


def test_text_comes_from_standard_input_or_an_argument_in_any_locale(shop):
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    piped = shop.json("query", "-", stdin="\ufeffcafé\r\n", env=ascii_locale)
    assert piped["query"] == "café"
    assert piped["results"][0]["path"] == "shop/tax.py"
    assert shop.json("query", "café", env=ascii_locale) == piped


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
def test_undecodable_names_are_shown_escaped(repo):
    repo.write({"r\udce9/caf\udce9.py": "def brew(): ...\n"})
    answer = repo.json("query", "brew", "--root", "r\udce9")
    assert answer["results"][0]["path"] == "caf%E9.py"
    assert repo.json("status", "--root", "r\udce9")["root"].endswith("/r%E9")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_batch_answers_stay_in_step(shop, encoding):
    lines = '"vat_rate"\r\n\r\n"zzqxjk"\r\nunquoted\r\n""\r\n"total"'.encode(encoding)
    done = subprocess.run(
        [*THEUS, "query", "--batch"], cwd=shop.root, input=lines, capture_output=True
    )
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [bool(answer["results"]) for answer in answers] == [True, False, False, False, True]
    assert "Line 4" in answers[2]["error"]
    assert done.returncode == 2


def start(shop, *arguments, **streams):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*THEUS, *arguments], cwd=shop.root, **pipes | streams)


@posix_only
def test_a_closed_pipe_ends_quietly(shop):
    with start(shop, "query", "-") as process:
        process.stdout.close()
        assert (process.communicate(b"total")[1], process.returncode) == (b"", 0)


@posix_only
def test_batch_answers_at_once_and_ctrl_c_ends_it_quietly(shop):
    # A job in the background inherits an ignored SIGINT.
    def listen():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start(shop, "query", "--batch", preexec_fn=listen) as process:
        process.stdin.write(b'"total"\n')
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["results"]
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


@posix_only
def test_progress_shows_on_a_terminal_and_honours_no_color(shop):
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "NO_COLOR": "1"}
    with start(shop, "index", stderr=theirs, env=environment) as process:
        os.close(theirs)
        screen = b""
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                screen += chunk
        os.close(ours)
        assert process.stdout.read().startswith(b"Indexed 2 files")
    assert b"\x1b[2K" in screen
    assert b"\x1b[38;" not in screen


def test_a_query_on_a_fresh_index_loads_nothing_heavy(theus, shop):
    theus("index")
    done = shop.run("query", "total", "--no-refresh", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "click" in loaded
    assert not loaded & {"rich", "networkx", "tree_sitter", "filelock", "importlib.metadata"}
    assert not loaded & {"dataclasses", "asyncio", "multiprocessing", "subprocess", "tomllib"}
    assert not loaded & {"theus.memory.note_store", "theus.extract", "theus.resolve"}


def test_indexing_an_unchanged_tree_loads_nothing_heavy(shop):
    shop.run("index")
    done = shop.run("index", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "click" in loaded
    assert not loaded & {"numpy", "tree_sitter", "asyncio", "multiprocessing", "theus.resolve"}
