"""Every number that the ranking weighs by. The best keyword match of a query scores 1."""

# BM25 over a node: how fast repeats stop counting, and how much length counts against it.
SATURATION = 1.2
LENGTH = 0.6
# What a word in each field is worth, in occurrences in the node's own lines.
IN_NAME = 3.0
IN_OWNER = 1.0
IN_SIGNATURE = 0.5
IN_DOC = 1.0
IN_PATH = 0.5
# BM25 over a whole file.
FILE_SATURATION = 1.5
FILE_LENGTH = 0.6
FILE_IN_NAME = 2.0
# A word counts for this much where a name only abbreviates it.
ABBREVIATION = 0.6

# The parts of a score.
FILE = 1.0
NAME = 0.4
FILE_NAME = 0.5
FOLDER = 0.2
EXACT_ALONE = 3.0
EXACT_IN_TEXT = 0.6
GRAPH = 0.3

# Factors.
SUPPORTING = 0.5
MINOR_KIND = 0.85
SAME_FILE = 0.85
# How well a name fits a node that is spelled otherwise, stands elsewhere, or only qualifies it.
OTHER_SPELLING = 0.8
ELSEWHERE = 0.4
QUALIFIER = 0.4
SEEDS = 8
POPULARITY = 0.1
USERS = 0.5
UNMATCHED = 0.3
USAGE_POOL = 12
