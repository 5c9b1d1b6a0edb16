"""Look-ups in the stored graph that all features share."""
