"""Source that is deep, long, broken or saved in an odd way."""

import random

import pytest

from tests.expectations import read_fixture
from tests.resolve.files import Files
from tests.support import FIXTURES
from theus import Project
from theus.extract.lowering import Lowering
from theus.resolve.resolver import Resolver

DEPTH = 1500
CHAIN = "".join(f"v{n + 1} = v{n}.me()\n" for n in range(DEPTH))
DEEP = {
    "sum.py": "def f(): ...\ntotal = " + " + ".join(["f()"] * DEPTH) + "\ndef last(): f()\n",
    "nest.js": "function f() {}\nf(" + "f(" * DEPTH + ")" * DEPTH + ")\nfunction last() { f() }\n",
    "lambdas.js": "function f() {}\nx = " + "() => " * DEPTH + "1\nfunction last() { f() }\n",
    "fluent.ts": "class A { me() { return this } }\nfunction f() {}\nconst a = new A()"
    + "\n.me()" * DEPTH
    + "\nfunction last() { f() }\n",
    "aliases.py": "def f(): ...\nclass A:\n def me(s): return s\n"
    + f"v0 = A()\n{CHAIN}def last(): f()\n",
    "heirs.py": "def f(): ...\nclass C0: ...\n"
    + "".join(f"class C{n + 1}(C{n}):\n def go(self): self.go()\n" for n in range(DEPTH))
    + "def last(): f()\n",
    "doubling.py": "def f(): ...\nt0 = (f, f)\n"
    + "".join(f"t{n + 1} = (t{n}, t{n})\n" for n in range(50))
    + "t50[0].x()\ndef last(): f()\n",
}


def test_depth_costs_nothing_but_the_deep_part(repo):
    graph = repo.write(DEEP).graph()
    listed = Project(repo.root).status().skipped
    assert {each.path for each in listed} <= {"aliases.py", "heirs.py", "fluent.ts"}
    assert all(each.reason.startswith("resolved in part: a chain") for each in listed)
    calls = {(e["source"], e["target"]) for e in graph["edges"] if e.get("kind") == "call"}
    for path in DEEP:
        assert (f"symbol:{path}::last", f"symbol:{path}::f") in calls


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_way_a_file_was_saved_changes_nothing(repo, encoding):
    text = '# Größe\ndef größe():\n    """Café."""\n\n\nclass A:\n    def b(self): größe()\n'
    clean = repo.write({"a.py": text}).graph()
    assert repo.write({"a.py": text.replace("\n", "\r\n").encode(encoding)}).graph() == clean


def mangled(text, rng):
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        text = (
            text[:at] + text[other : other + rng.randint(0, 12)] + text[at + rng.randint(0, 12) :]
        )
    return text


@pytest.mark.parametrize("folder", sorted(p.name for p in (FIXTURES / "languages").iterdir()))
def test_half_typed_source_gives_a_sound_graph(folder):
    rng = random.Random(folder)
    for fixture in sorted((FIXTURES / "languages" / folder).glob("*.txt")) * 8:
        texts = read_fixture(fixture.read_text(encoding="utf-8"))[0]
        files = Files({path: mangled(text, rng) for path, text in texts.items()})
        keys = {(path, s.key) for path, facts in files.facts.items() for s in facts.symbols}
        assert len(keys) == sum(len(facts.symbols) for facts in files.facts.values())
        known = {f"symbol:{path}::{key.replace('%', '%25')}" for path, key in keys}
        resolver = Resolver(files)
        for path, facts in files.facts.items():
            for edge in resolver.resolve(path, facts.bodies).edges if facts.bodies else ():
                ends = {end for end in (edge.source, edge.target) if end.startswith("symbol:")}
                assert ends <= known, (fixture.name, files.texts[path])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class A:\n class B:\n  class C: ...\nclass D(A.B.C): ...\n"),
        (
            "a.ts",
            "namespace A { export class B { static C = class {} } }\nclass D extends A.B.C {}\n",
        ),
    ],
)
def test_the_chain_that_leads_to_a_base_is_used(repo, path, text):
    edges = repo.write({path: text}).graph()["edges"]
    uses = {(e["source"], e["target"]) for e in edges if e.get("kind") == "use"}
    assert (f"symbol:{path}::D", f"symbol:{path}::A.B") in uses


def test_arguments_that_take_their_type_from_the_call_cost_by_the_square_at_most(monkeypatch):
    labels, lowered, call = "abcdefgh", [], Lowering.call
    monkeypatch.setattr(Lowering, "call", lambda *a, **k: lowered.append(1) or call(*a, **k))
    cases, taken = ", ".join(labels), ", ".join(f"{label}: E" for label in labels)
    given = ", ".join(f"{label}: .{label}" for label in labels)
    text = f"enum E {{ case {cases} }}\nfunc f({taken}) {{}}\nfunc g() {{ f({given}) }}\n"
    files = Files({"a.swift": text})
    assert len(lowered) <= 2 * len(labels) ** 2 + 1
    edges = Resolver(files).resolve("a.swift", files.facts["a.swift"].bodies).edges
    assert {f"symbol:a.swift::E.{label}" for label in labels} <= {edge.target for edge in edges}


def test_a_syntax_error_hides_no_limit(repo):
    repo.write({"a.js": "let = = 1;\nx = " + "[\n" * 5000 + "]\n" * 5000}).graph()
    (skipped,) = Project(repo.root).status().skipped
    assert skipped.reason.startswith("parsed in part: syntax error at line 1; nested more than")
