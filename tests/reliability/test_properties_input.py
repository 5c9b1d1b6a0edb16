"""Properties of the readers of what users and their tools type. Note edits: tests/memory."""

import json
import re
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from tests.reliability.chances import chances, mutated, noise, resaved, seeded
from theus import Project
from theus.cli.shell.parsing import parse as parse_line
from theus.errors import TheusError
from theus.frameworks.django_urls.regexes import from_regex
from theus.graph.naming import candidates, spelling_of
from theus.memory.draft import Draft, clean_text
from theus.memory.jsonl import read_records, write_records
from theus.memory.parsing import parse_notes
from theus.memory.sessions.facts import stated_facts
from theus.memory.sessions.messages import ROLES, read_messages
from theus.memory.sessions.records import Turn
from theus.memory.sessions.transcript import append_turns, read_turns
from theus.search.question import MOST_NAMES, parse
from theus.text.urls import RouteTable, split_origin

SHOP = {
    "shop/cart.py": "class Cart:\n    def total(self): ...\n    def total(self): ...\n",
    "shop/50% é.py": "import os\ndef total(): return os.environ['RATE']\n",
    "web/[id].ts": "export const o = { 'a.b'() {}, 'c::d'() {} };\nclass A { #p() {} }\n",
    "README.md": "# Cart: 100%\n## a.py:3\n## total\n## total\n",
}
WORDS = ["Cart", "total", "shop/cart.py", "::", ":2", "symbol:", "GET /", "\0", "AND", "~2", "%2"]


@pytest.fixture
def shop(repo):
    project = Project(repo.write(SHOP).root)
    with project.snapshot():
        yield project


@seeded
def test_any_text_is_a_query(shop, seed):
    for chance in chances(seed, 60):
        text = noise(chance, WORDS) + " cart"
        question = parse(text)
        assert len(question.names) <= MOST_NAMES
        assert all(name in text for name in question.names)
        assert all(word.text and word.weight > 0 for word in question.words)
        hits = shop.query(text).results
        assert hits, text
        assert hits == shop.query(f" {text}\r\n").results, text
        assert len({hit.node.id for hit in hits}) == len(hits)


@seeded
def test_a_node_is_found_by_its_spelling_and_any_name_is_answered(repo, shop, seed):
    def found(name):
        return shop._workspace.ask(lambda index: candidates(index.reader, name, root=shop.root))[0]

    nodes = [found(node["id"])[0] for node in repo.graph()["nodes"]]
    for node in nodes:
        assert found(spelling_of(node)) == [node]
    for chance in chances(seed, 150):
        name = chance.choice([mutated(chance, chance.choice(nodes).id), noise(chance, WORDS, 5)])
        assert set(found(name)) <= set(nodes)
        with suppress(TheusError):
            shop.show(name)


@seeded
def test_notes_survive_a_file_and_an_export(seed):
    pieces = ["- ", "\n\n", "```", "<!--", "-->", '<!-- theus:1 {"id":"x"} -->', "---", "word"]
    for chance in chances(seed, 150):
        texts = [clean_text(f"{noise(chance, pieces)}a{noise(chance, pieces)}") for _ in range(3)]
        draft = Draft("facts.md", None)
        for number, text in enumerate(texts):
            draft.append(text, {"id": f"n{number}", "other": text})
        notes = parse_notes(draft.data().decode())
        assert [(note.text, note.extra["other"]) for note in notes] == [(t, t) for t in texts]
        exported = write_records(notes).decode()
        records = read_records(resaved(chance, exported), "project")
        assert [record.text for record in records.values()] == texts
        with suppress(TheusError):
            read_records(mutated(chance, exported).encode(), "project")
        broken = mutated(chance, draft.data().decode())
        ends = [n for note in parse_notes(broken) for n in (note.start_line, note.end_line)]
        assert ends == sorted(ends)
        assert all(1 <= end <= broken.count("\n") + 1 for end in ends)


@seeded
def test_messages_and_transcripts_give_back_their_turns(tmp_path, seed):
    for case, chance in enumerate(chances(seed, 60)):
        turns = [Turn(chance.choice(ROLES), noise(chance, ["a"])) for _ in range(3)]
        messages = [
            {"role": t.role, "content": chance.choice([t.content, [{"text": t.content}]])}
            for t in turns
        ]
        forms = [[messages], [{"messages": messages}], messages]
        text = "\n".join(json.dumps(d, ensure_ascii=case % 2) for d in chance.choice(forms))
        assert read_messages(resaved(chance, text)) == turns
        with suppress(TheusError):
            assert all(turn.role in ROLES for turn in read_messages(mutated(chance, text).encode()))
        path = tmp_path / f"{case}.jsonl"
        append_turns(str(path), turns)
        # A writer is killed at any byte, and the next one goes on.
        kept = path.read_bytes()[: chance.randrange(path.stat().st_size)]
        path.write_bytes(kept)
        append_turns(str(path), turns)
        whole = (kept + b"\n").count(b"}\n") if kept.endswith(b'"}') else kept.count(b"\n")
        read, damaged = read_turns(str(path))
        assert read in (turns[:whole] + turns, turns[: whole - 1] + turns)
        assert len(damaged) <= 1


@seeded
def test_a_fact_is_in_the_users_own_words(seed):
    pieces = ["We always use tabs for that. ", "Never push to main. ", "No, wait. ", "\n- ", "```"]
    facts = 0
    for chance in chances(seed, 200):
        text = noise(chance, pieces * 3)
        for fact in stated_facts(text):
            assert set(re.findall("[a-z]+", fact.lower())) <= set(
                re.findall("[a-z]+", text.lower())
            )
            facts += 1
    assert facts > 20


@seeded
def test_the_shell_passes_text_on_as_typed(seed):
    for chance in chances(seed, 200):
        text = f"a{noise(chance, ['word ', ' --pin '])} z".replace("\n", " ")
        assert parse_line(text) == ("query", ["--", text])
        expected = ["--scope", "team", "--pin", "--", text]
        assert parse_line(f"/remember --scope team {text} --pin") == ("remember", expected)


@seeded
def test_a_url_splits_as_urllib_splits_it(seed):
    parts = [
        ["http://", "https://", "//"],
        ["", "me@", "me:p@ss@"],
        ["Shop.test", "api", "[::1]", "127.0.0.1"],
        ["", ":8000"],
        ["", "/", "/a/b", "/a@b:c//d"],
        ["", "?a=/b", "#c?d", "?u=http://x.test/"],
    ]
    for chance in chances(seed, 200):
        url = "".join(map(chance.choice, parts))
        host, path = split_origin(url)
        assert (host.strip("[]"), path) == (urlsplit(url).hostname, urlsplit(url).path)


@seeded
def test_routes_match_as_regular_expressions_do(seed):
    forms = {"a": "/a", "b": "/b", "{x}": "/[^/]+", "{x}.js": r"/[^/]*\.js", "{x*}": "(/[^/]+)*"}
    for chance in chances(seed, 300):
        routes = [chance.choices([*forms], k=chance.randint(1, 3)) for _ in range(4)]
        table = RouteTable()
        for number, route in enumerate(routes):
            table.add("GET", "/" + "/".join(route), number)
        url = "/" + "/".join(segments := chance.choices(["a", "b", "c.js"], k=chance.randint(1, 4)))
        fitting = {n for n, r in enumerate(routes) if re.fullmatch("".join(map(forms.get, r)), url)}
        found = set(table.match("GET", url + "?q=/a"))
        assert found <= fitting, (routes, url)
        assert bool(found) == bool(fitting), (routes, url)
        exact = {number for number, route in enumerate(routes) if route == segments}
        assert not exact or found == exact, (routes, url)


@seeded
def test_a_route_written_as_a_regular_expression_is_respelled(seed):
    forms = {"a": "a", r"b\.js": "b.js", r"(?P<id>\d+)": "{id}", "(?P<s>[^/]+)": "{s}"}
    forms |= {"(?P<p>.*)": "{p*}", "(?P<y>(?:19|20)[0-9]{2})": "{y}"}
    for chance in chances(seed, 200):
        route = chance.choices([*forms], k=3)
        pattern = f"^{'/'.join(route)}/$"
        assert from_regex((pattern,)) == ("/".join(map(forms.get, route)) + "/",)
        assert all(isinstance(piece, str) for piece in from_regex((mutated(chance, pattern),)))
