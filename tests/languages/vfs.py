"""A Vfs over files held in memory, which notes each question that it is asked."""

from theus.languages.registry import language_of


class MemoryVfs:
    def __init__(self, files):
        self.files = files
        self.folders = {""} | {p[:at] for p in files for at, c in enumerate(p) if c == "/"}
        self.asked = set()
        self._answers = {}

    def is_file(self, path):
        self.asked.add(("is_file", path))
        return path in self.files

    def is_folder(self, path):
        self.asked.add(("is_folder", path))
        return path in self.folders

    def named(self, filename):
        self.asked.add(("named", filename))
        return sorted(path for path in self.files if path.rpartition("/")[2] == filename)

    def with_suffix(self, suffix):
        self.asked.add(("with_suffix", suffix))
        return sorted(path for path in self.files if path.endswith(f".{suffix}"))

    def text(self, path):
        self.asked.add(("text", path))
        return self.files.get(path)

    def has_namespace(self, namespace):
        return False

    def cached(self, function, *arguments):
        key = (function, arguments)
        if key not in self._answers:
            self._answers[key] = function(self, *arguments)
        return self._answers[key]


def vfs_of(paths, texts=None):
    """Empty files at `paths`, which are separated by spaces, and others with their texts."""
    return MemoryVfs(dict.fromkeys(paths.split(), "") | (texts or {}))


def target(vfs, importer, module):
    """Where an import leads: a file, a package, a tuple of folders, "outside" or None."""
    found = language_of(importer, "").modules().locate(vfs, importer, module)
    return found and (found.file or found.package or found.folders or "outside")
