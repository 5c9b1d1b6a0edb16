"""Start one worker process and talk to it.

Invariant: the worker imports this very copy of Theus, and nothing from the current folder or
the running script's, either of which may be the untrusted repository.
"""

import os
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress

from theus.workers.worker import GREETING, HEADER, JOB, TASK, TIMED_OUT, Job, frame

Reply = tuple[bytes, bytes]

_PIPE_BYTES = 1 << 20
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# glibc would otherwise hand each file's memory back, and fault it in again for the next.
_HEAP = {"MALLOC_TRIM_THRESHOLD_": str(64 << 20), "MALLOC_MMAP_THRESHOLD_": str(16 << 20)}
# Theus is loaded by location: putting its parent on the path would expose its neighbours.
_BOOTSTRAP = """\
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
location, *path = sys.argv[1:]
sys.path[:] = dict.fromkeys(path + sys.path)
spec = PathFinder.find_spec("theus", [location])
sys.modules["theus"] = module_from_spec(spec)
spec.loader.exec_module(sys.modules["theus"])
from theus.workers.worker import serve
serve()
"""


class WorkerProcess:
    """On Linux the process ends with the thread that started it."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            _command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=_environment(),
            # Out of reach of Ctrl-Z, which would run the watchdog's clock down.
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._unread = bytearray()
        self._greeted = False
        self.has_roomy_pipe = _widen(self._replies.fileno())

    def assign(self, job: Job) -> None:
        """The reply says whether the job could be loaded."""
        self._write(frame(JOB, job.encode()))

    def send(self, tasks: Iterable[bytes]) -> None:
        self._write(b"".join(frame(TASK, task) for task in tasks))

    def receive(self) -> list[Reply]:
        """Wait for a reply and return all that have come; none if the process has ended."""
        while not (replies := self._whole_replies()):
            data = os.read(self._replies.fileno(), _PIPE_BYTES)
            if not data:
                break
            self._unread += data
        return replies

    def kill(self) -> None:
        self._process.kill()

    def ending(self) -> str:
        """How a process that closed its pipe ended, such as "signal 11"."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        self.kill()
        code = self._process.wait()
        return f"signal {-code}" if code < 0 else f"exit code {code}"

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()

    def _write(self, data: bytes) -> None:
        # A dead worker shows up in `receive`, after the replies that it did write.
        with suppress(OSError):
            self._requests.write(data)
            self._requests.flush()

    def _whole_replies(self) -> list[Reply]:
        unread = self._unread
        if not self._greeted:
            # A site hook may print before the worker takes over its output.
            if (found := unread.find(GREETING)) < 0:
                return []
            del unread[: found + len(GREETING)]
            self._greeted = True
        replies: list[Reply] = []
        while len(unread) >= HEADER.size:
            kind, size = HEADER.unpack_from(unread)
            if kind == TIMED_OUT:
                return [*replies, (kind, b"")]
            if len(unread) < (end := HEADER.size + size):
                break
            replies.append((kind, bytes(unread[HEADER.size : end])))
            del unread[:end]
        return replies


def _command() -> list[str]:
    location = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    flags = ["-P", "-X", f"utf8={sys.flags.utf8_mode}", *["-s"] * sys.flags.no_user_site]
    return [sys.executable or "", *flags, "-c", _BOOTSTRAP, location, *_import_path()]


def _import_path() -> list[str]:
    untrusted = set()
    with suppress(OSError):
        untrusted.add(os.path.realpath(os.getcwd()))
    if script := getattr(sys.modules.get("__main__"), "__file__", None):
        with suppress(OSError):
            untrusted.add(os.path.dirname(os.path.realpath(script)))
    return [
        os.fspath(entry)
        for entry in sys.path
        if os.path.isabs(entry) and os.path.realpath(entry) not in untrusted
    ]


def _environment() -> dict[str, str]:
    environment = _HEAP | os.environ | dict.fromkeys(_THREAD_LIMITS, "1")
    # What PYTHONPATH holds comes through `_import_path`, filtered.
    for name in ("PYTHONPATH", "PYTHONINSPECT"):
        environment.pop(name, None)
    return environment


def _widen(pipe: int) -> bool:
    """A roomy pipe lets the worker go on while our reader waits for the GIL."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
            return True
    return False
