"""The private cache that queries read, and the two JSON files made from it."""
