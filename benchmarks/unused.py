"""Delete all that `check --unused` finds: `python benchmarks/unused.py SCRATCH_CLONE`.

It edits the files. Run the project's type checker and tests before and after, and compare.
"""

import sys
from pathlib import Path

from theus import Project


def main():
    root = Path(sys.argv[1])
    found = Project(root).check(cycles=False).results
    for node in reversed(found):
        lines = (root / node.path).read_bytes().splitlines(keepends=True)
        del lines[node.start_line - 1 : node.end_line]
        (root / node.path).write_bytes(b"".join(lines))
    print(f"{len(found)} deleted:", *(node.label for node in found))


if __name__ == "__main__":
    main()
