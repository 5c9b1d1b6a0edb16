"""Find what JSON's parsers refuse and settings files have: comments and trailing commas.

Each pattern matches strings too, as its first group, so that what is in them is passed over.
"""

import re

# An unclosed string or comment runs to its natural end, so that no text is scanned twice.
_STRING = r'("(?:[^"\\\n]++|\\.)*+"?)'
# The second group takes part if the comment is never closed.
COMMENT = re.compile(_STRING + r"|//[^\n]*+|/\*(?s:.*?)(?:\*/|(\Z))")
TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*+[}\]])")
