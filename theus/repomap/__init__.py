"""The map of a repository, and the explorer's data."""
