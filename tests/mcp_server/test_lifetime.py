"""The server as a process: what it writes, and how it ends."""

import json
import os
import signal
import subprocess
import sys
import time
from importlib import metadata
from pathlib import Path

import pytest

from theus import Project
from theus.cli.group import run
from theus.config.folders import store_folder
from theus.config.locks import locked
from theus.store.obstacles import LOCK

HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


class Wire:
    """A client with no SDK, which fails on a line that is not protocol."""

    def __init__(self, process):
        self.process = process
        assert self.request(1, "initialize", HELLO)["serverInfo"]["name"] == "theus"
        self.send("notifications/initialized", {})
        assert self.request(2, "tools/list", {})["tools"]

    def send(self, method, params, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params} | more
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def request(self, number, method, params):
        self.send(method, params, id=number)
        while (message := self.receive()).get("id") != number:
            pass
        return message["result"]


@pytest.fixture
def process(shop):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-P", "-m", "theus", "mcp", "--no-private"]
    with subprocess.Popen(command, cwd=shop.root, encoding="utf-8", **pipes) as started:
        yield started
        started.kill()


def test_it_answers_and_cancels_while_the_index_is_held_up(shop, process):
    with locked(os.path.join(store_folder(str(shop.root.resolve())), LOCK)):
        wire = Wire(process)
        note = {"name": "remember", "arguments": {"text": "Never mind"}}
        wire.send("tools/call", note | {"_meta": {"progressToken": "p"}}, id=3)
        while "Waiting for another" not in wire.receive()["params"].get("message", ""):
            pass
        wire.send("notifications/cancelled", {"requestId": 3})
        print("not JSON", file=process.stdin, flush=True)
        assert wire.request(4, "ping", {}) == {}
        assert wire.request(5, "ping", {}) == {}
    found = wire.request(6, "tools/call", {"name": "query", "arguments": {"text": "vat"}})
    assert "shop/tax.py" in found["content"][0]["text"]
    assert Project(shop.root).notes().results == []
    kept = wire.request(7, "tools/call", note)
    assert "shows team notes alone" in kept["content"][0]["text"]

    process.terminate()
    assert process.wait(30) == 128 + signal.SIGTERM or sys.platform == "win32"


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
def test_it_ends_with_its_client_in_mid_index(shop, process):
    shop.write({f"many/m{n}.py": "def f():\n    g()\n" * 200 for n in range(400)})
    Wire(process)
    while not (workers := workers_of(process.pid)):
        assert process.poll() is None
        time.sleep(0.01)
    assert process.communicate(timeout=30) == ("", "")
    assert process.returncode == 0
    assert [pid for pid in workers if "theus.workers" in read(f"/proc/{pid}/cmdline")] == []
    assert Project(shop.root).status().files == 0


def workers_of(pid):
    tasks = Path(f"/proc/{pid}/task").iterdir()
    children = [child for task in tasks for child in read(task / "children").split()]
    return [child for child in children if "theus.workers" in read(f"/proc/{child}/cmdline")]


def read(path):
    try:
        return Path(path).read_text()
    except OSError:
        return ""


@pytest.mark.parametrize("version", [None, "1.9.0"])
def test_without_the_sdk_it_says_how_to_install_it(version, monkeypatch, capsys):
    def installed(name):
        if version is None:
            raise metadata.PackageNotFoundError(name)
        return version

    monkeypatch.setattr(metadata, "version", installed)
    assert run(["mcp"]) == 2
    printed = capsys.readouterr()
    assert printed.out == "" and 'pip install ".[mcp]"' in printed.err
    assert (version or "not installed") in printed.err
