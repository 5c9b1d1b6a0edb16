"""Which file an `#include` means. The module is written with its quotes or angle brackets.

No build is run. After the includer's own folder come the folders that build files name, then
those that builds usually name, and last any file whose path ends in the same way.
"""

import re

from theus.languages.c.manifests import READERS
from theus.languages.folders import child, is_within, joined, parent, upward
from theus.languages.modules import OUTSIDE, Module, ModuleRules, Vfs, packages_in

_BUILD_FILES = ("CMakeLists.txt", "Makefile", "Makefile.am", "meson.build", "compile_flags.txt")
_FLAG = re.compile(r"(?<![\w-])-(?:I|isystem|iquote)\s*([^\s\"']+)")
_COMMAND = re.compile(r"include_directories\s*\(([^)]{0,2000})\)", re.IGNORECASE)
_HERE = re.compile(r"\$[{(](?:CMAKE_CURRENT_(?:SOURCE|LIST)_DIR|srcdir|CURDIR)[})]")
_TOP = re.compile(r"\$[{(](?:\w+_SOURCE_DIR|top_srcdir)[})]")
_SYSTEM = {
    *("assert", "ctype", "dirent", "endian", "err", "errno", "error", "fcntl", "float"),
    *("getopt", "glob", "inttypes", "io", "limits", "link", "locale", "malloc", "math"),
    *("memory", "netdb", "poll", "process", "pthread", "regex", "sched", "search"),
    *("semaphore", "setjmp", "signal", "stdarg", "stdatomic", "stdbool", "stddef"),
    *("stdint", "stdio", "stdlib", "string", "strings", "syslog", "termios", "threads"),
    *("time", "unistd", "wchar", "windows"),
}


class IncludeRules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        return vfs.cached(_locate, parent(importer), module)


def _locate(vfs: Vfs, folder: str, module: str) -> Module | None:
    written, is_quoted = module[1:-1].replace("\\", "/"), module.startswith('"')
    namesakes = vfs.named(written.rpartition("/")[2])
    is_system = not is_quoted and (
        "." not in written or written.startswith("sys/") or written.removesuffix(".h") in _SYSTEM
    )
    if namesakes:
        above = list(upward(folder))
        roots = [folder] if is_quoted else []
        roots += [root for one in above for root in vfs.cached(_search_path, one)]
        if not is_system:
            roots += [child(one, usual) for one in above for usual in ("include", "", "src")]
        for root in roots:
            if (path := joined(root, written)) in namesakes:
                return Module(file=path)
    package = vfs.cached(_package, written)
    ending = [path for path in namesakes if path.endswith(f"/{written}")]
    if not is_quoted and "/" not in written:
        ending = [path for path in ending if parent(path).endswith(("include", "inc"))]
    if ending and not is_system and not package:
        return Module(file=max(ending, key=lambda path: _nearness(folder, path)))
    if package:
        return Module(package=package)
    return None if is_quoted else OUTSIDE


def _nearness(folder: str, path: str) -> tuple[int, int]:
    return sum(is_within(path, above) for above in upward(folder)), -path.count("/")


def _search_path(vfs: Vfs, folder: str) -> list[str]:
    """The include folders that the build files of one folder name."""
    found = []
    for name in _BUILD_FILES:
        text = re.sub(r"#.*", "", vfs.text(child(folder, name)) or "")
        listed = " ".join(_COMMAND.findall(text)).replace("$<BUILD_INTERFACE:", "")
        for word in _FLAG.findall(text) + re.findall(r"""[^\s"',>]+""", listed):
            word = _HERE.sub(".", word)
            # The project's top is this folder or one above it.
            homes = upward(folder) if _TOP.match(word) else (folder,)
            paths = [joined(home, _TOP.sub(".", word)) for home in homes]
            found += [path for path in paths if path is not None and "$" not in path]
    return list(dict.fromkeys(found))


def _package(vfs: Vfs, written: str) -> str | None:
    """Nothing ties a header to a package but their names."""
    words = _plain(written.rpartition(".")[0] or written).split("/")
    if "." not in written and len(words) == 1:
        return None
    declared = vfs.cached(_declared)
    return declared.get("".join(words[:2])) or declared.get(words[0])


def _declared(vfs: Vfs) -> dict[str, str]:
    found: dict[str, str] = {}
    for package in packages_in(vfs, READERS.items()):
        found.setdefault(_plain(package.partition("/")[2]), package)
    return found


def _plain(name: str) -> str:
    return re.sub(r"^lib|[-_]|\d+$", "", name.lower())
