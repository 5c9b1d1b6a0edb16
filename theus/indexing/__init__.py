"""The refresh: walk, compare, extract, resolve, commit."""
