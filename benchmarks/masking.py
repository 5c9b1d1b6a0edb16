"""Draw lines to judge masking by: `python benchmarks/masking.py FOLDER... [--draws N] [--seed N]`.

Prints a sample of the lines that are masked, to count false masks in, and a sample of those that
stay though a name of a secret stands before a made-up-looking word, to count misses in.
"""

import argparse
import random
import re
from pathlib import Path

from theus.text.secrets import mask_secrets

SUSPECT = re.compile(
    r"(?i:passw(or)?d|secret|token|api.?key|access.?key|private.?key)\w{0,20}[^\w\n]{1,6}"
    r"(?<=[\"' ])(?=[\w+/-]*\d)(?=[\w+/-]*[A-Za-z])[\w+/=-]{10,}[\"'\n]"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--draws", type=int, default=20, help="of each kind, from each folder")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for folder in options.folders:
        found: dict[str, dict[str, str]] = {"masked": {}, "suspect": {}}
        for path in sorted(folder.rglob("*")):
            if ".git" in path.parts or not path.is_file() or path.stat().st_size > 1 << 20:
                continue
            text, name = path.read_text("utf-8", "replace"), path.relative_to(folder).as_posix()
            after = text if "\0" in text else mask_secrets(text, name)
            for old, new in zip(text.split("\n"), after.split("\n"), strict=True):
                if old != new or (
                    "\0" not in text and len(old) < 300 and SUSPECT.search(f"{old}\n")
                ):
                    found["masked" if old != new else "suspect"][old.strip()[:130]] = path.name
        for kind, lines in found.items():
            print(f"== {folder.name}: {len(lines)} different lines {kind}")
            for line in random.Random(options.seed).sample(
                list(lines), min(options.draws, len(lines))
            ):
                print(f"{lines[line]}: {line}")


if __name__ == "__main__":
    main()
