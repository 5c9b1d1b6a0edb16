"""Where Theus keeps things, its settings, and safe ways to write."""
