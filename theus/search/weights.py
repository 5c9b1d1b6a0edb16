"""The numbers that the ranking weighs by. The best keyword match of a query scores 1."""

# BM25 over a node: how fast repeats stop counting, and how much length counts against it.
SATURATION = 1.6
LENGTH = 0.7
# What a word in each field is worth, in occurrences in the node's own lines.
IN_NAME = 3.0
IN_OWNER = 1.0
IN_SIGNATURE = 0.5
IN_DOC = 1.0
# BM25 over a whole file.
FILE_SATURATION = 2.5
FILE_LENGTH = 0.6
FILE_IN_NAME = 2.0
# What a word counts for where a name only abbreviates it, and two neighbouring words as one.
ABBREVIATION = 0.6
PAIR = 0.4
# And a word such as "after" or "still" that stands alone in a sentence.
NARRATIVE = 0.08

# The most that each part of a score can add.
NAME = 0.4
EXACT_ALONE = 4.0
EXACT_IN_TEXT = 0.6
FILE = 0.9
SEVERAL = 0.6
FILE_NAME = 1.4
FOLDER = 0.4
VECTORS = 0.6
USAGE = 0.5
VOTES = 0.2
FILE_VOTES = 0.5
# What is left of the last three in a pasted report.
GRAPH_IN_REPORT = 0.3

# What a stack frame counts for against the one that it called, and at the least.
OUTER_FRAME = 0.7
OUTERMOST_FRAME = 0.1

# How well a name fits a node that is spelled otherwise, stands elsewhere, or only qualifies it.
OTHER_SPELLING = 0.8
ELSEWHERE = 0.4
QUALIFIER = 0.4

# How many files get a closer look, how many matches in each, and how many have their users counted.
BEST_FILES = 12
BEST_IN_FILE = 12
USAGE_IN_FILE = 2
# How many matches vote along their edges, in main code and again outside it, and with what say.
SEEDS = 8
SUPPORTING_VOTE = 1.0
STRONGEST_VOTER = 1.5

# Factors: for tests, docs and the like; for changelogs, translations and logs; for variables and
# the like; for each better result in the same file; and for each better namesake.
SUPPORTING = 0.5
REMOTE = 0.35
MINOR_KIND = 0.85
SAME_FILE = 0.85
NAMESAKE = 0.75
# For a route, table or the like among words; and times the best score, for one named outright.
RESTATING = 0.5
OUTRIGHT = 1.5
# Factors for a file that stands in for another.
DECLARATIONS = 0.85
BUILT_COPY = 0.5
OLD_VERSION = 0.7
