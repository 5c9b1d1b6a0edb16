"""Compare tables and columns with a database's: `python benchmarks/tables.py FOLDER LISTING`.

The listing has a line `table.column` for each column, as this prints them:

    psql -Atc "SELECT table_name || '.' || column_name FROM information_schema.columns
               WHERE table_schema = 'public'"

Take the file that the listing comes from out of the folder first, or Theus will read it.
"""

import argparse
from pathlib import Path

from routes import labels_in


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("listing", type=Path)
    options = parser.parse_args()
    columns = set(options.listing.read_text().lower().split())
    for kind, listed in (
        ("table", {each.rpartition(".")[0] for each in columns}),
        ("column", columns),
    ):
        found = set(labels_in(options.folder, kind, []))
        right = len(found & listed)
        print(f"{kind}s: {right} right, of {len(found)} found and {len(listed)} listed")
        for fault, names in ("extra", found - listed), ("missed", listed - found):
            if names:
                print(f"  {fault}:", *sorted(names))


if __name__ == "__main__":
    main()
