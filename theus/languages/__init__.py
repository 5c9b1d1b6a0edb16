"""One folder a language. `registry` finds them, so adding one touches no other file."""
