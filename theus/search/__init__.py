"""Keywords, vectors and the graph, fused into one ranking."""
