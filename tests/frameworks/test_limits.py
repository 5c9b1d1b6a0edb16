import random
import re

import pytest

from theus import Project
from theus.frameworks.inspection import frameworks
from theus.frameworks.prefilter import Prefilter
from theus.frameworks.spec import Framework

EXPRESS = "const express = require('express')\nconst app = express()\n"
DJANGO = "from django.urls import include, path\n"
ROUTERS = "".join(f"add(express.Router())\n// {n}\n" for n in range(40))
MOUNTS = "".join(f"app.use('/p{n}', inner)\n" for n in range(70))


def routes(graph):
    return [node for node in graph["nodes"] if node["kind"] == "route"]


@pytest.mark.parametrize(
    ("text", "count", "reason"),
    [
        ("app" + "".join(f".get('/a{n}', h)" for n in range(300)), 200, "at most 200 links"),
        ("x = " + "[" * 1100 + "]" * 1100 + "\napp.get('/a', h)", 1, "1000 levels deep"),
        (f"const inner = express.Router()\ninner.get('/a', h)\n{MOUNTS}", 64, "64 prefixes"),
        (f"function add(router) {{ router.get('/a', h) }}\n{ROUTERS}", 1, "32 objects"),
    ],
    ids=("chain", "depth", "prefixes", "objects"),
)
def test_a_limit_that_is_passed_is_listed_until_it_no_longer_is(repo, text, count, reason):
    assert len(routes(repo.write({"a.js": EXPRESS + text}).graph())) == count
    (listed,) = Project(repo.root).status().skipped
    assert listed.path == "a.js"
    assert reason in listed.reason
    assert not Project(repo.write({"a.js": EXPRESS}).root).index().failed
    assert not Project(repo.root).status().skipped


def test_a_long_sum_of_lists_keeps_all_its_routes(repo):
    lists = " + ".join(f"[path('a{n}/', view)]" for n in range(600))
    graph = repo.write({"urls.py": f"{DJANGO}own = {lists}\nurlpatterns = own\n"}).graph()
    assert len(routes(graph)) == 600


def test_the_prefilter_answers_as_a_search_for_each_word_would():
    patterns = (r"first|second", r"colou?r", r"(?i)upper", r"pick[(|]|other", r"more(?:a|b)")
    every = [each for each in frameworks() if not each.path]
    every += [Framework(pattern, patterns=(pattern,)) for pattern in patterns]
    pieces = [word for each in every for word in each.words]
    pieces += ["second", "color", "UPPER", "other", "moreb", "@a.get(", "router.put(", "é"] * 9
    prefilter, chance = Prefilter(every), random.Random(9)
    for _ in range(300):
        text = "".join(p[chance.randrange(2) :] for p in chance.sample(pieces, chance.randrange(6)))
        assert [candidate.framework for candidate in prefilter.candidates("a", text)] == [
            each
            for each in every
            if not (each.words or each.patterns)
            or any(word in text for word in each.words)
            or any(re.search(pattern, text) for pattern in each.patterns)
        ]
