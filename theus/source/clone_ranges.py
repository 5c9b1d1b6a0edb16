"""One revision, as each clone under a root reads it."""

from collections.abc import Collection, Mapping

from theus.errors import TheusError
from theus.source.clones import clones_in, folder_of
from theus.source.revisions import ChangedFile, Range, changed_files, range_named

# By clone. One that does not know the revision has None.
Ranges = Mapping[str, Range | None]


def ranges_named(root: str, revision: str) -> Ranges:
    spans: dict[str, Range | None] = {}
    errors = []
    for clone in clones_in(root) or [""]:
        try:
            spans[clone] = range_named(folder_of(root, clone), revision)
        except TheusError as error:
            spans[clone] = None
            errors.append(error)
    if len(errors) == len(spans):
        raise errors[0]
    return spans


def changes_in_clones(
    root: str, spans: Ranges, listed: Collection[str], max_bytes: int
) -> list[ChangedFile]:
    """As `changed_files`, with paths from `root`."""
    found = []
    for clone, span in spans.items():
        own = (path.removeprefix(clone) for path in listed if path.startswith(clone))
        for file in changed_files(folder_of(root, clone), span, own, max_bytes) if span else ():
            found.append(file._replace(path=clone + file.path))
    return found
