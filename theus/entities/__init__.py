"""Routes, tables, commands and services: facts from each file, linked into one graph."""
