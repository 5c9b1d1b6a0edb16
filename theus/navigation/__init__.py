"""Walk the graph from a name: its card, its callers and callees, and chains between two."""
