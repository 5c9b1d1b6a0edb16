"""Measure how cost grows with input: `python benchmarks/growth.py [PATTERN] [--size BYTES]`.

Makes awkward inputs of a size and of four times that, and prints the ratio of their CPU times:
4 is linear and 16 is quadratic. Exits 1 if any case is over 8. Needs a POSIX system.
"""

import argparse
import gc
import multiprocessing
import os
import re
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from growth_shapes import CODE, MANIFESTS, PROSE, RUNS, filled
from msgspec import msgpack

from theus import Project
from theus.cli.shell.parsing import parse as parse_line
from theus.errors import TheusError
from theus.indexing.parsing import parse_task
from theus.indexing.records import LinkInput, ParseResult, ParseTask
from theus.languages.registry import manifest_reader
from theus.languages.spec import ManifestError
from theus.memory.sessions.records import Turn
from theus.resolve.resolver import Resolver
from theus.source.patterns import IgnoreFile
from theus.store.pieces import unpack

WORST_RATIO = 8
# A case that is quicker than this tells nothing by its ratio.
NOISE_SECONDS = 0.04

Job = Callable[[str], object]


class OneFile:
    """A repository of one file, parsed and resolved as the workers do it."""

    def __init__(self, path: str, text: str) -> None:
        Path("files", path).write_text(text, encoding="utf-8")
        task = msgpack.encode(ParseTask(os.fsencode(os.path.abspath("files")), path, 1 << 30))
        self._path, self._text = path, text
        if (
            content := msgpack.decode(parse_task(task), type=ParseResult).content
        ) and content.bodies:
            self._content, self._declared = content, set(content.declared)
            bodies = msgpack.decode(unpack(content.bodies), type=LinkInput)
            Resolver(self).resolve(path, bodies.references)

    def paths(self) -> set[str]:
        return {self._path}

    def declarations(self, path: str) -> bytes:
        return unpack(self._content.declarations)

    def declaring(self, key: int) -> list[str]:
        return [self._path] if key in self._declared else []

    def text(self, path: str) -> str | None:
        return self._text if path == self._path else None


@cache
def project() -> Project:
    Path("shop/cart.py").write_text("class Cart:\n    def total(self): ...\n")
    Project("shop").index()
    return Project("shop", refresh=False)


def empty_project() -> Project:
    return Project(tempfile.mkdtemp(dir="."))


def read_manifest(path: str, text: str) -> None:
    reader = manifest_reader(path)
    assert reader
    with suppress(ManifestError):
        reader(text)


def ask(text: str) -> None:
    project().query(text)
    project().recall(text)
    project().context(text)


def keep_notes(text: str) -> None:
    from theus.memory.note_store import NoteStore

    library = NoteStore(empty_project().root)
    os.makedirs(library.folder)
    Path(library.folder, "facts.md").write_text(text, encoding="utf-8")
    library.add("One more", program="growth")


def converse(text: str) -> None:
    talk = empty_project()
    talk.add_turns([Turn("user", text)], budget=1 << 30)
    talk.end_session()


def ignore(text: str) -> None:
    IgnoreFile(text.encode()).excludes("shop/cart.py")


def cases() -> Iterator[tuple[str, Job, str]]:
    for path, shapes in CODE.items():
        yield from ((f"{path}: {name}", partial(OneFile, path), t) for name, t in shapes.items())
    for path, template in MANIFESTS.items():
        for name, shape in {"packages": template, **RUNS}.items():
            yield f"manifest {path}: {name}", partial(read_manifest, path), shape
    for path, around in {
        "a.py": 'x = "{}"\n',
        "a.ts": "/** {} */\nlet x;\n",
        "a.yml": "{}",
    }.items():
        for name, run in RUNS.items():
            yield f"{path} text: {name}", partial(OneFile, path), around.format(run)
    jobs: dict[str, Job] = {
        "a.md": partial(OneFile, "a.md"),
        "a.rst": partial(OneFile, "a.rst"),
        "query": ask,
        "notes": keep_notes,
        "turn": converse,
        "shell": lambda text: parse_line(f"/remember {text}"),
        "ignore": ignore,
    }
    for group, job in jobs.items():
        yield from ((f"{group}: {name}", job, t) for name, t in (RUNS | PROSE).items())


def seconds(job: Job, text: str) -> float:
    # Under a CPU limit, the clock of the whole process moves only in ticks.
    start = time.thread_time()
    with suppress(TheusError):
        job(text)
    return time.thread_time() - start


def measure(name: str, job: Job, template: str, size: int, most: int) -> None:
    """In a process of its own, which the system ends after `most` seconds."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (most, most))
    gc.disable()
    seconds(job, filled(template, 200))
    small, large = (seconds(job, filled(template, each)) for each in (size, 4 * size))
    ratio = large / max(small, 1e-6)
    is_worse = ratio > WORST_RATIO and large > NOISE_SECONDS
    print(f"{name:44}{small:8.3f}{large:8.3f}{ratio:7.1f}{'  WORSE' * is_worse}", flush=True)
    os._exit(3 * is_worse)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only cases whose name matches")
    parser.add_argument("--size", type=int, default=12_000)
    parser.add_argument("--seconds", type=int, default=10, help="the most CPU time for a case")
    options = parser.parse_args()
    chosen = [case for case in cases() if re.search(options.pattern, case[0])]
    worse = 0
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["THEUS_CONFIG_DIR"] = os.path.join(folder, "theus")
        os.mkdir("files"), os.mkdir("shop")
        for name, job, template in chosen:
            # Grammars and modules load here, once for all cases.
            seconds(job, filled(template, 200))
            arguments = name, job, template, options.size, options.seconds
            process = multiprocessing.get_context("fork").Process(target=measure, args=arguments)
            process.start()
            process.join()
            if process.exitcode not in (0, 3):
                print(f"{name:44} ended with code {process.exitcode}  WORSE", flush=True)
            worse += bool(process.exitcode)
    print(f"{worse} of {len(chosen)} cases grow faster than their input.")
    return int(worse > 0)


if __name__ == "__main__":
    sys.exit(main())
