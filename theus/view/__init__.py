"""The explorer: the graph as one HTML file that works offline."""
