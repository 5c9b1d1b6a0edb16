"""Routes, tables, commands and services: clues from each file, then one graph from all clues."""
