import pytest

from theus.languages.registry import language_named

markdown = language_named("markdown").sections
rst = language_named("restructuredtext").sections

MARKDOWN = [
    ("# One\ntext\n## Two ##\n### C#\n", [("One", 1, 1), ("Two", 2, 3), ("C#", 3, 4)]),
    ("#tag\n####### seven\n#\n    # code\n\t# code\n", []),
    ("One\n===\n\nTwo\nlines\n---\n", [("One", 1, 1), ("Two lines", 2, 4)]),
    ("text\n\n---\n- item\n---\n> quote\nlazy\n---\n", []),
    ("---\ntitle: x\n# comment\n---\n# One\n", [("One", 1, 5)]),
    ("+++\ntitle = 'x'\n# comment\n+++\n# One\n", [("One", 1, 5)]),
    ("---\n# One\n\n---\n", [("One", 1, 2)]),
    ("````\n```\n# no\n````\n~~~\n# no\n~~~\n# One\n", [("One", 1, 8)]),
    ("1. ```sh\n   # no\n   ```\n# One\n", [("One", 1, 4)]),
    ("```inline``` code\n# One\n```\n# no\n", [("One", 1, 2)]),
    ("<!--\n# no\n-->\n<!-- x -->\n# One\n<pre>\n# no\n</pre>\n", [("One", 1, 5)]),
    ('<h1 align="center">One</h1>\n', [("One", 1, 1)]),
    ("# [![ci](a.svg)](b) **Use** [`__init__`](c) {#use}\n", [("Use __init__", 1, 1)]),
    ("# `List<a>` and snake\\_case\n", [("List<a> and snake_case", 1, 1)]),
    ("# `f(*args, **kwargs)` or `*a*`\n", [("f(*args, **kwargs) or *a*", 1, 1)]),
    ('# <img alt="Shop" src="a.svg">\n# *Old* **`a`**\n', [("Shop", 1, 1), ("Old a", 1, 2)]),
    ("a\x0cb\u2028c\n# One", [("One", 1, 2)]),
]
RST = [
    (
        "===\nOne\n===\n\nTwo\n===\n\nSub\n---\n\nNext\n====\n",
        [("One", 1, 1), ("Two", 2, 5), ("Sub", 3, 8), ("Next", 2, 11)],
    ),
    ("=======\n  One\n=======\nTwo\n---\n", [("One", 1, 1), ("Two", 2, 4)]),
    (".. _label:\nOne\n~~~\n", [("One", 1, 2)]),
    ("A long title\n----\n\nNot a title\n--\n", [("A long title", 1, 1)]),
    ("text\n\n-----\n\ntext::\n\n    Code\n    ====\n", []),
    ("=== ===\na   b\n=== ===\n\n+---+\n| a |\n+---+\n", []),
    ("two lines\nof text\n-------\n", []),
    ("``a_b`` and :class:`~c.D`\n=====\n", [("a_b and c.D", 1, 1)]),
]


@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [(markdown, *case) for case in MARKDOWN] + [(rst, *case) for case in RST],
)
def test_sections_however_the_file_is_saved(read, text, expected):
    assert read(text) == expected
    assert read("\ufeff" + text.replace("\n", " \r\n")) == expected


@pytest.mark.parametrize(
    "unit", ["[", "`", "*a ", "<a ", "- ", " ", ":a", "{#", "<!--", "`a", "\\"]
)
def test_a_huge_title_is_read(unit):
    title = "x" + unit * 100_000 + "x"
    assert [section.line for section in markdown(f"# {title}\n")] == [1]
    assert [section.line for section in rst(f"{title}\n=====\n")] == [1]
