"""The cache's tables, apart from the search index's.

Invariant: each row belongs to one block or one path, and goes when that goes. Large values have
tables of their own, so that a scan of the small ones stays quick.
"""

SCHEMA = """
-- Changes whenever the graph does.
CREATE TABLE revision (token TEXT NOT NULL);
INSERT INTO revision VALUES ('');

-- Each path that the walk listed. One that was not indexed has no block.
CREATE TABLE files (
    path TEXT PRIMARY KEY, stamp INTEGER, digest, block INTEGER, language TEXT,
    reason TEXT NOT NULL, failed INTEGER NOT NULL, encoding TEXT
) WITHOUT ROWID;

CREATE TABLE blocks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, head TEXT NOT NULL UNIQUE, size INTEGER NOT NULL,
    places BLOB NOT NULL
);
CREATE TABLE node_pieces (
    grp TEXT NOT NULL, block INTEGER NOT NULL, lines BLOB NOT NULL, vectors BLOB NOT NULL
);
CREATE INDEX node_pieces_by_group ON node_pieces (grp);
CREATE INDEX node_pieces_by_block ON node_pieces (block);

-- A group has one live piece. If several blocks give it edges, that is their merger, of origin 0.
CREATE TABLE edge_pieces (
    id INTEGER PRIMARY KEY, grp TEXT NOT NULL, origin INTEGER NOT NULL, size INTEGER NOT NULL,
    live INTEGER NOT NULL
);
CREATE INDEX edge_pieces_by_group ON edge_pieces (grp);
CREATE INDEX edge_pieces_by_origin ON edge_pieces (origin);
CREATE TABLE edge_lines (id INTEGER PRIMARY KEY, lines BLOB NOT NULL);
CREATE TABLE targets (
    key INTEGER, piece INTEGER, marks BLOB NOT NULL, PRIMARY KEY (key, piece)
) WITHOUT ROWID;
CREATE INDEX targets_by_piece ON targets (piece);

-- An entity lives while some block names it.
CREATE TABLE entity_claims (
    entity TEXT, origin INTEGER, node BLOB NOT NULL, PRIMARY KEY (entity, origin)
) WITHOUT ROWID;
CREATE INDEX entity_claims_by_origin ON entity_claims (origin);

-- What the resolver reads.
CREATE TABLE declarations (block INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE bodies (block INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE declared (
    key INTEGER, block INTEGER, path TEXT NOT NULL, PRIMARY KEY (key, block)
) WITHOUT ROWID;
CREATE INDEX declared_by_block ON declared (block);

-- The facts of files as they were before they changed or went, the oldest first.
CREATE TABLE retired (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL, digest BLOB NOT NULL, size INTEGER NOT NULL,
    data BLOB NOT NULL, UNIQUE (path, digest)
);

-- What it left behind for each file.
CREATE TABLE resolutions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, block INTEGER NOT NULL UNIQUE, path TEXT NOT NULL,
    size INTEGER NOT NULL
);
CREATE TABLE lookups (bucket INTEGER NOT NULL, entries BLOB NOT NULL);
CREATE INDEX lookups_by_bucket ON lookups (bucket);
CREATE TABLE unresolved (block INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE resolve_failures (
    block INTEGER PRIMARY KEY, path TEXT NOT NULL, reason TEXT NOT NULL,
    failed INTEGER NOT NULL, retry INTEGER NOT NULL
);

-- What a file says about entities, and what each linking pass contributed to it.
CREATE TABLE resolved_facts (path TEXT PRIMARY KEY, language TEXT, data BLOB NOT NULL);
CREATE TABLE contributions (path TEXT, pass TEXT, data BLOB NOT NULL, PRIMARY KEY (path, pass));
CREATE TABLE passes (name TEXT PRIMARY KEY, consulted BLOB NOT NULL);
CREATE TABLE pass_problems (
    pass TEXT NOT NULL, path TEXT NOT NULL, reason TEXT NOT NULL, failed INTEGER NOT NULL
);

-- What a document cites, and the labels that this is looked up by, one a line.
CREATE TABLE citations (
    block INTEGER PRIMARY KEY, path TEXT NOT NULL, labels TEXT NOT NULL, data BLOB NOT NULL
);

-- Each note file as it was last read, and the blocks of notes and their files.
CREATE TABLE note_files (
    location BLOB PRIMARY KEY, place TEXT NOT NULL, stamp INTEGER, records BLOB NOT NULL,
    reason TEXT NOT NULL
);
CREATE TABLE note_blocks (
    head TEXT PRIMARY KEY, block INTEGER NOT NULL, private INTEGER NOT NULL, digest BLOB NOT NULL,
    words BLOB NOT NULL, state BLOB
) WITHOUT ROWID;
-- What notes are ranked and ordered by, so that no question reads them all.
CREATE TABLE note_entries (
    head TEXT PRIMARY KEY, place TEXT NOT NULL, line INTEGER NOT NULL, kind TEXT NOT NULL,
    scope TEXT NOT NULL, pinned INTEGER NOT NULL, time TEXT NOT NULL, writable INTEGER NOT NULL,
    words BLOB NOT NULL, terms BLOB NOT NULL, note BLOB NOT NULL
);
-- A folder is no node, so no edge can lead to it.
CREATE TABLE note_folders (head TEXT, folder TEXT, PRIMARY KEY (head, folder)) WITHOUT ROWID;
CREATE INDEX note_folders_by_folder ON note_folders (folder);
-- The fingerprints of a file's nodes, once an anchor has needed them.
CREATE TABLE fingerprints (block INTEGER PRIMARY KEY, data BLOB NOT NULL);
-- Has a row from when a note's words are deleted until no free page holds them.
CREATE TABLE scrub_due (due INTEGER PRIMARY KEY);
"""

# The columns whose values went through `pieces.pack`.
PACKED_COLUMNS = (
    ("node_pieces", "lines"),
    ("node_pieces", "vectors"),
    ("edge_lines", "lines"),
    ("declarations", "data"),
    ("bodies", "data"),
    ("resolved_facts", "data"),
    ("contributions", "data"),
    ("passes", "consulted"),
    ("citations", "data"),
    ("retired", "data"),
    ("note_files", "records"),
    ("fingerprints", "data"),
)
