"""The search index: immutable segments of postings and vectors, in SQLite blobs."""
