"""A pool of worker processes, in which a crash or a hang costs one task."""
