"""Which files and tasks a shell command runs. A file that is only an argument is not run."""

import posixpath
import re
from collections.abc import Iterator

from theus.entities.source import Source

# A comment, a word or an operator. Only where a word would start does `#` begin a comment.
_TOKEN = re.compile(r"""#.*|(?:[^\s;&|()"'\\]|\\.|"(?:\\.|[^"\\])*+"?|'[^']*+'?)++|[;&|()\n]""")
# A backslash stays, since scripts for Windows have it in paths.
_QUOTED = re.compile(r"""(\\.)|"((?:\\.|[^"\\])*+)"?|'([^']*+)'?""")
_ASSIGNMENT = re.compile(r"\w+=")
_WRAPPERS = {
    *("cross-env", "cross-env-shell", "env", "exec", "time", "sudo", "nohup", "npx", "pnpx"),
    *("bunx", "dotenv", "c8", "nyc", "tini", "dumb-init", "if", "then", "else", "do", "!", "{"),
    *("--",),
}
_LAUNCHERS = frozenset(
    ["uv", "poetry", "pipenv", "pdm", "hatch", "rye", "bundle", "pnpm", "npm", "yarn"]
)
_INTERPRETER = re.compile(
    r"python[\d.]*|py|pypy3?|node|nodemon|ts-node(?:-dev|-esm)?|tsx|babel-node|vite-node|esno|jiti"
    r"|zx|deno|bun|(?:ba|z|da)?sh|source|\.|ruby|perl|php|pwsh|Rscript|lua|go|coverage|streamlit"
    r"|fastapi|pm2(?:-runtime)?|uvicorn|gunicorn|hypercorn|daphne|granian"
)
_SUBCOMMANDS = frozenset(("run", "watch", "dev", "start"))
_VALUED = {
    *("-r", "--require", "--import", "--loader", "--watch", "--ext", "--config", "--project"),
    *("-P", "-W", "-X", "--env-file", "--ignore", "--tsconfig", "-o", "-k", "-b", "--bind"),
    *("-w", "--workers", "--host", "--port"),
}
_SCRIPT = re.compile(r"[\w./@+-]+\.(?:[cm]?[jt]sx?|py|(?:ba|z)?sh|rb|pl|php|ps1|go|lua|R)")
_OBJECT = re.compile(r"([A-Za-z_][\w.]*):([A-Za-z_]\w*)(?:\(.*\))?")
_BUILT = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:src/)?(.+)\.[cm]?js$")
_FOLDER_FLAGS = ("-C", "--directory", "--prefix", "--cwd", "--dir")
# These send a task to packages or files that the command does not give by their folder.
_ELSEWHERE = {
    *("-w", "--workspace", "--workspaces", "-ws", "workspace", "workspaces", "--filter", "-F"),
    *("-r", "--recursive", "-f"),
}
_OWN_COMMANDS = frozenset(
    ["install", "i", "ci", "add", "remove", "publish", "pack", "link", "audit", "version", "init"]
)
_MAX_DEPTH = 3
NPM, MAKE = "npm", "make"


def module_places(file: Source, folder: str, module: str, name: str = "") -> list[int]:
    """Where a Python module may be, or with `name` a definition in it."""
    path = module.replace(".", "/")
    endings = (".py", "/__init__.py" if name else "/__main__.py")
    return [
        file.place(posixpath.join(folder, root, path + ending), name)
        for root in ("", "src", "lib", "python")
        for ending in endings
    ]


def script_places(file: Source, folder: str, path: str) -> list[int]:
    """The file itself, and the source of one that is built."""
    paths = [path]
    if built := _BUILT.match(path):
        paths += [f"src/{built[1]}{suffix}" for suffix in (".ts", ".js", ".mts", ".tsx")]
    elif not posixpath.splitext(path)[1]:
        paths += [f"{path}.js", f"{path}/index.js"]
    return [file.place(posixpath.join(folder, each)) for each in paths]


class Runs:
    """`files` are refs, of which most lead nowhere. `calls` are as in `Task`."""

    def __init__(self, file: Source) -> None:
        self._file = file
        self.files: list[int] = []
        self.calls: list[tuple[str, str, str]] = []

    def read(self, script: str, folder: str = "", depth: int = 0) -> None:
        outer: list[str] = []
        for words in _simple_commands(script) if depth < _MAX_DEPTH else ():
            if words == ["("]:
                outer.append(folder)
            elif words == [")"]:
                folder = outer.pop() if outer else folder
            elif words[0] == "cd":
                folder = posixpath.join(folder, words[-1])[:500]
            else:
                self.read_words(words, folder, depth)

    def read_words(self, words: list[str], folder: str = "", depth: int = 0) -> None:
        if not (words := _unwrapped(words)):
            return
        first, *rest = words
        program = posixpath.basename(first)
        if "/" in first or _SCRIPT.fullmatch(first):
            self.files += script_places(self._file, folder, first)
        if program in ("npm", "pnpm", "yarn", "bun"):
            self._package_script(program, rest, folder)
        if program in ("make", "gmake"):
            folder, names = _operands(rest, folder)
            self.calls += [(MAKE, folder, name) for name in names]
        elif program in ("run-s", "run-p", "npm-run-all", "npm-run-all2"):
            self.calls += [(NPM, folder, word.partition(" ")[0]) for word in rest]
        elif program == "concurrently":
            for word in rest:
                self.read(re.sub(r"^(npm|pnpm|yarn|bun):", r"\1 run ", word), folder, depth + 1)
        elif _INTERPRETER.fullmatch(program):
            self._interpreted(program, rest, folder, depth)

    def _package_script(self, program: str, words: list[str], folder: str) -> None:
        folder, names = _operands(words, folder)
        if names[:1] in (["run"], ["run-script"]):
            self.calls += [(NPM, folder, name) for name in names[1:2]]
        elif names and names[0] not in _OWN_COMMANDS:
            is_short = names[0] in ("test", "start", "stop", "restart")
            if program in ("pnpm", "yarn") or (program == "npm" and is_short):
                self.calls.append((NPM, folder, names[0]))

    def _interpreted(self, program: str, words: list[str], folder: str, depth: int) -> None:
        for before, word in zip(["", *words], words, strict=False):
            if (before == "-c" and program.endswith("sh")) or before == "--exec":
                self.read(word, folder, depth + 1)
            elif word.startswith("-") or word in _SUBCOMMANDS:
                continue
            elif before == "-m":
                self.files += module_places(self._file, folder, word)
                if _INTERPRETER.fullmatch(word):
                    continue
            elif found := _OBJECT.fullmatch(word):
                self.files += module_places(self._file, folder, found[1], found[2])
            elif (
                (before in _VALUED and before != "--watch")
                or before in ("-c", "-e")
                or (before == "--watch" and not _SCRIPT.fullmatch(word))
            ):
                continue
            elif program == "go" and not word.endswith(".go"):
                if words[0] == "run":
                    self.files.append(self._file.place(posixpath.join(folder, word, "main.go")))
            else:
                self.files += script_places(self._file, folder, word)
            return


def _simple_commands(script: str) -> Iterator[list[str]]:
    words: list[str] = []
    for token in (*_TOKEN.findall(script), ";"):
        if token in ";&|()\n":
            if words:
                yield words
            if token in "()":
                yield [token]
            words = []
        elif not token.startswith("#"):
            words.append(_QUOTED.sub(lambda part: part[1] or part[2] or part[3] or "", token))


def _unwrapped(words: list[str]) -> list[str]:
    """Without the variables and the programs that only start the next one."""
    start = 0
    while start < len(words):
        word, following = words[start], words[start + 1 : start + 2]
        is_manager = word in ("npm", "pnpm", "yarn")
        if (word in _LAUNCHERS and following in (["exec"], ["exec" if is_manager else "run"])) or (
            word == "-e" and start
        ):
            start += 2
        elif word in _WRAPPERS or _ASSIGNMENT.match(word) or word.startswith("-"):
            start += 1
        else:
            break
    return words[start:]


def _operands(words: list[str], folder: str) -> tuple[str, list[str]]:
    """The folder that a tool is pointed at, and the names that it is given there."""
    names = []
    for before, word in zip(["", *words], words, strict=False):
        flag, _, value = word.partition("=")
        if word == "--":
            break
        if flag in _ELSEWHERE:
            return folder, []
        if before in _FOLDER_FLAGS or (flag in _FOLDER_FLAGS and value):
            folder = posixpath.join(folder, value or word)[:500]
        elif not word.startswith("-") and "=" not in word:
            names.append(word)
    return folder, names
