"""Git history as a source: what `context` ranks by, and what `why` tells."""
