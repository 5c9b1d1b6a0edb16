"""Whether a plain `go test` on this machine builds a file, by its name and `//go:build` line."""

import platform
import re
from itertools import takewhile

from theus.languages.testing import RunnerSettings

_SYSTEMS = frozenset(
    {"aix", "android", "darwin", "dragonfly", "freebsd", "illumos", "ios", "js", "linux", "netbsd"}
    | {"openbsd", "plan9", "solaris", "wasip1", "windows"}
)
_PROCESSORS = frozenset(
    {"386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "mips64le", "mipsle", "ppc64"}
    | {"ppc64le", "riscv64", "s390x", "wasm"}
)
_MACHINES = {"x86_64": "amd64", "aarch64": "arm64", "i386": "386", "i686": "386"}
_TAG = re.compile(r"[\w.]+")
# One operation on known values. `&&` binds more tightly than `||`.
_STEPS = (r"\(([01])\)", r"!([01])", r"([01])&&([01])", r"(?<![&!])([01])\|\|([01])(?!&)")
_LONGEST_LINE = 1000


def why_not_built(settings: RunnerSettings, path: str) -> str:
    system, machine = platform.system().lower(), platform.machine().lower()
    here = {system, _MACHINES.get(machine, machine), "gc", "cgo"}
    here |= set() if system == "windows" else {"unix"}
    endings = path.rpartition("/")[2].removesuffix("_test.go").split("_")[1:][-2:]
    named = takewhile((_SYSTEMS | _PROCESSORS).__contains__, reversed(endings))
    if not here.issuperset(named):
        return "are for another platform"
    head = takewhile(lambda line: not line.startswith("package "), settings.lines(path))
    line = next((line for line in head if line.startswith("//go:build ")), "")
    constraint = line.removeprefix("//go:build ").strip()
    if not constraint or len(constraint) > _LONGEST_LINE or _holds(constraint, here):
        return ""
    return f"need the build tags `{constraint}`"


def _holds(constraint: str, tags: set[str]) -> bool:
    known = _TAG.sub(lambda tag: str(int(tag[0] in tags or tag[0].startswith("go1."))), constraint)
    left = "".join(known.split())
    while found := next(filter(None, (re.search(step, left) for step in _STEPS)), None):
        values = [value == "1" for value in found.groups()]
        value = not values[0] if "!" in found[0] else (any if "|" in found[0] else all)(values)
        left = f"{left[: found.start()]}{int(value)}{left[found.end() :]}"
    return left != "0"
