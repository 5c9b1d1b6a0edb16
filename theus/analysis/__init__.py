"""Questions about the graph: what a name means, and which notes bear on a node."""
