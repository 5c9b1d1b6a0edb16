"""Questions about the graph: names, notes, walks, the reach of a change, and the map."""
