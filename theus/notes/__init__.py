"""Remember, recall and forget: the note files, joined to the graph."""
