"""Which note files a project has, and where.

Invariant: a repository decides nothing about files outside it. It cannot link to them, and it
cannot pass itself off as a worktree of another project. No process is started here.
"""

import os
import stat
from collections.abc import Iterator, Sequence

from theus.config.folders import REPOSITORY_FOLDER, config_dir, find_root, project_hash
from theus.errors import TheusError
from theus.memory.imports import imported_names
from theus.memory.notes import Kind, NoteFile
from theus.model.paths import from_disk, shown, to_disk
from theus.source.clones import clones_in
from theus.source.git import checkout_top, common_folder

FACTS, LOG = "facts.md", "log.md"
TEAM_PLACE = f"{REPOSITORY_FOLDER}/memory"
# For files that are not Theus's own: a repository's and a vault's.
MAX_FILE_BYTES = 1024 * 1024

_IDENTITY = ("persona.md", "user.md", "tools.md", "rules.md")
_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md")
_PROSE = (".md", ".markdown", ".mdc", ".txt", "")
_MOST_HOPS, _MOST_INSTRUCTIONS = 5, 100
_MAX_TEAM_BYTES = 16 * MAX_FILE_BYTES
_MAX_POINTER_BYTES = 4096


def memory_folder() -> str:
    return os.path.join(config_dir(), "memory")


def notes_folder(main_root: str) -> str:
    return os.path.join(memory_folder(), "projects", project_hash(main_root))


def main_root(root: str) -> str:
    """`root`, or for a linked worktree the same folder in the main one."""
    top = checkout_top(root)
    if top is None or not os.path.isfile(os.path.join(top, ".git")):
        return root
    common = common_folder(top)
    if not _lists_worktree(common, top):
        return root
    # A bare repository has no main worktree, and stands in for it.
    main = os.path.dirname(common) if os.path.basename(common) == ".git" else common
    return os.path.normpath(os.path.join(find_root(main), os.path.relpath(root, top)))


def is_markdown(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown")) and not name.startswith(".")


class Places:
    def __init__(self, root: str) -> None:
        self.root, self.main_root = root, main_root(root)
        self.global_folder, self.project_folder = memory_folder(), notes_folder(self.main_root)
        self.team_folder = os.path.join(root, REPOSITORY_FOLDER, "memory")
        self.clones = clones_in(root)
        # What was left out, and why, by path.
        self.problems: dict[str, str] = {}

    @property
    def notices(self) -> list[str]:
        return [f"Notes in {path} are left out: {why}." for path, why in self.problems.items()]

    def global_file(self, name: str) -> NoteFile:
        kind: Kind = "instruction" if name in _IDENTITY else "note"
        return NoteFile(
            os.path.join(self.global_folder, name), _place("memory", name), "global", kind
        )

    def project_file(self, name: str) -> NoteFile:
        path = os.path.join(self.project_folder, name)
        kind: Kind = "summary" if name == LOG else "note"
        return NoteFile(path, _place("memory/project", name), "project", kind)

    def team_file(self, name: str, clone: str = "") -> NoteFile:
        path = os.path.join(self._team_folder(clone), name)
        return NoteFile(path, _place(clone + TEAM_PLACE, name), "team", "note", clone=clone)

    def _team_folder(self, clone: str) -> str:
        return os.path.normpath(os.path.join(self.root, to_disk(clone), TEAM_PLACE))

    def standard(self) -> list[NoteFile]:
        files = [*map(self.project_file, (FACTS, LOG)), *map(self.global_file, (FACTS, *_IDENTITY))]
        return files if self._team_problem() else [*files, self.team_file(FACTS)]

    def existing(
        self, vaults: Sequence[str], folders: Sequence[str] | None = None
    ) -> list[NoteFile]:
        """Private files come first, since the first note to claim an id keeps it.

        The instructions are those of the root, and of these `folders`, or else of each clone.
        """
        own = [
            *map(self.global_file, self._markdown_in(self.global_folder)),
            *map(self.project_file, self._markdown_in(self.project_folder)),
        ]
        files = [file for file in own if os.path.isfile(file.path)]
        for path in (self.global_folder, self.project_folder, *(file.path for file in own)):
            if problem := _broken_link(path):
                self.problems[path] = problem
        return [
            *files,
            *self._vault_pages(vaults),
            *(file for clone in ("", *self.clones) for file in self._team_files(clone)),
            *self._instructions(self.clones if folders is None else folders),
        ]

    def check_writable(self, file: NoteFile) -> None:
        problem = _broken_link(file.path) if file.writable else "Theus only reads it"
        if file.scope == "team" and file.writable:
            problem = self._team_problem(file.clone)
            if not problem and os.path.lexists(file.path):
                problem = _file_problem(file.path)
        if problem:
            raise TheusError(f"Cannot write {file.path}: {problem}. Use another scope or file.")

    def _team_problem(self, clone: str = "") -> str | None:
        if os.path.realpath(folder := self._team_folder(clone)) != folder:
            return "its folder is reached through a link"
        if _is_inside(folder, self.global_folder):
            return "its folder holds your private notes"
        return None

    def _team_files(self, clone: str) -> Iterator[NoteFile]:
        if not os.path.lexists(folder := self._team_folder(clone)):
            return
        if problem := self._team_problem(clone):
            self.problems[folder] = problem
            return
        total = 0
        for file in (self.team_file(name, clone) for name in self._markdown_in(folder)):
            if self._admits(file.path):
                total += os.lstat(file.path).st_size
                if total > _MAX_TEAM_BYTES:
                    self.problems[file.path] = f"team notes exceed {_MAX_TEAM_BYTES} bytes here"
                else:
                    yield file

    def _instructions(self, folders: Sequence[str]) -> Iterator[NoteFile]:
        seen: set[str] = set()
        for folder in ("", *folders):
            for name in _INSTRUCTIONS:
                if os.path.lexists(path := os.path.join(self.root, to_disk(folder), name)):
                    yield from self._with_imports(os.path.normpath(path), seen, _MOST_HOPS)

    def _with_imports(self, path: str, seen: set[str], hops: int) -> Iterator[NoteFile]:
        real = os.path.realpath(path)
        is_shared = _is_inside(real, self.root) and not _is_inside(real, self.global_folder)
        stem, suffix = os.path.splitext(os.path.basename(real).lower())
        is_prose = suffix in _PROSE and stem[:1] != "." and (suffix or stem == "readme")
        if not is_shared or not is_prose or f"{os.sep}.git{os.sep}" in real[len(self.root) :]:
            self.problems[path] = "it links to no Markdown file of the repository"
        elif real not in seen and (hops < 0 or len(seen) == _MOST_INSTRUCTIONS):
            self.problems[path] = (
                f"imports are followed {_MOST_HOPS} deep, to {_MOST_INSTRUCTIONS} files in all"
            )
        elif real not in seen and self._admits(real):
            seen.add(real)
            place = shown(from_disk(os.path.relpath(path, self.root).replace(os.sep, "/")))
            yield NoteFile(real, place, "team", "instruction", writable=False)
            for name in imported_names(real):
                other = os.path.normpath(os.path.join(os.path.dirname(real), name))
                if name.startswith(("~/", "/")) or not _is_inside(other, self.root):
                    self.problems[f"{path}'s @{name:.80}"] = "it is outside the repository"
                elif os.path.isfile(other):
                    yield from self._with_imports(other, seen, hops - 1)

    def _vault_pages(self, vaults: Sequence[str]) -> Iterator[NoteFile]:
        names = {"memory", REPOSITORY_FOLDER}
        seen = set()
        for vault in vaults:
            top = os.path.normpath(os.path.join(config_dir(), os.path.expanduser(vault)))
            name = stem = os.path.basename(top) or "vault"
            count = 1
            while name in names:
                name = f"{stem}~{(count := count + 1)}"
            names.add(name)
            top = os.path.realpath(top)
            for folder, inner, pages in os.walk(top, onerror=self._unreadable):
                # A vault that holds Theus's own folder must not leak other projects' notes.
                if folder in seen or _is_inside(folder, self.global_folder):
                    inner.clear()
                    continue
                seen.add(folder)
                inner[:] = sorted(child for child in inner if not child.startswith("."))
                for page in sorted(filter(is_markdown, pages)):
                    path = os.path.join(folder, page)
                    if self._admits(path, follow=True):
                        within = os.path.relpath(path, top).replace(os.sep, "/")
                        yield NoteFile(path, _place(name, within), "vault", "note", writable=False)

    def _markdown_in(self, folder: str) -> list[str]:
        try:
            return sorted(filter(is_markdown, os.listdir(folder)))
        except FileNotFoundError:
            return []
        except OSError as error:
            self._unreadable(error)
            return []

    def _admits(self, path: str, *, follow: bool = False) -> bool:
        if problem := _file_problem(path, follow=follow):
            self.problems[path] = problem
        return not problem

    def _unreadable(self, error: OSError) -> None:
        self.problems[error.filename] = str(error.strerror)


def _file_problem(path: str, *, follow: bool = False) -> str | None:
    try:
        found = os.stat(path, follow_symlinks=follow)
    except OSError as error:
        return str(error.strerror)
    if not stat.S_ISREG(found.st_mode):
        return "it is a link" if stat.S_ISLNK(found.st_mode) else "it is not a regular file"
    return f"it is larger than {MAX_FILE_BYTES} bytes" if found.st_size > MAX_FILE_BYTES else None


def _broken_link(path: str) -> str | None:
    if os.path.islink(path) and not os.path.exists(path):
        return f"it links to {os.path.realpath(path)}, which is missing"
    return None


def _place(folder: str, name: str) -> str:
    return shown(from_disk(f"{folder}/{name}"))


def _is_inside(real_path: str, folder: str) -> bool:
    return os.path.join(real_path, "").startswith(os.path.join(os.path.realpath(folder), ""))


def _lists_worktree(common: str, top: str) -> bool:
    worktrees = os.path.join(common, "worktrees")
    try:
        for name in os.listdir(worktrees):
            if os.path.isfile(pointer := os.path.join(worktrees, name, "gitdir")):
                with open(pointer, "rb") as file:
                    target = os.fsdecode(file.readline(_MAX_POINTER_BYTES).strip())
                listed = os.path.dirname(os.path.join(worktrees, name, target))
                if os.path.isdir(listed) and os.path.samefile(listed, top):
                    return True
    except (OSError, ValueError):
        return False
    return False
