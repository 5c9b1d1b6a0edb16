"""The same files give the same index, whatever the place, the workers or the history."""

import json
import random
import shutil
from pathlib import Path

import networkx
import pytest

from tests.indexing.noted import refreshed, remember
from tests.indexing.shop import SHOP, json_files
from tests.support import Repo
from theus import Project

NAMES = ["alpha", "beta", "gamma", "delta"]
STEMS = ["cart", "tax", "order"]
TYPES = ["Ledger", "Book", "Base"]
GO_FOLDERS = ["core", "api"]
QUESTIONS = ["alpha", "gamma total", "betta", "cart order ledger", "express", "DELTA"]


def python_file(chance):
    lines = ["import os"]
    for _ in range(chance.randint(1, 3)):
        stem, name = chance.choice(STEMS), chance.choice([*NAMES, "*", "Ledger"])
        lines.append(f"from {chance.choice(['pkg.', '.', '']) + stem} import {name}")
    for name in chance.sample(NAMES, 2):
        lines.append(f"def {name}():\n    {chance.choice(NAMES)}(os.environ['{name.upper()}'])")
    name, base = chance.sample(TYPES, 2)
    lines.append(f"class {name}({base}):\n    def total(self):\n        self.total()")
    return "\n" * chance.randint(0, 2) + "\n".join(lines) + chance.choice(["\n", "\ndef (:\n"])


def typescript_file(chance):
    used, own = chance.sample(NAMES, 2)
    source = chance.choice(["./", "@/", "../web/"]) + chance.choice([*STEMS, "index"])
    return (
        f"import {{ {used} }} from '{source}'\nimport express from 'express'\n"
        f"export * from './{chance.choice(STEMS)}'\n"
        f"export function {own}() {{ return {used}(express, process.env.{own.upper()}) }}\n"
    )


def go_file(chance):
    (used, own), (name, base) = chance.sample(NAMES, 2), chance.sample(TYPES, 2)
    shape = chance.choice([f"struct {{ {base} }}", f"interface {{ {own.title()}() {base} }}"])
    return (
        f"package {chance.choice(['core', 'core', 'main'])}\n"
        f'import {chance.choice(["other", "."])} "example.com/shop/{chance.choice(GO_FOLDERS)}"\n'
        f"type {name} {shape}\n"
        f"func (it *{chance.choice(TYPES)}) {own.title()}() {base} {{ it.{used.title()}() }}\n"
        f"func {own}(it other.{base}) {{ {used}(); it.{own.title()}().{used.title()}() }}\n"
    )


def java_file(chance):
    (used, own), (name, base) = chance.sample(NAMES, 2), chance.sample(TYPES, 2)
    package, other = chance.sample(["shop", "bank"], 2)
    taken = chance.choice(["Object", "int", *TYPES])
    return (
        f"package {package};\nimport {other}.{chance.choice(['*', base])};\n"
        f"public class {name} extends {base} {{\n"
        f"  {base} {own}({taken} it) {{ return {used}(this).{own}(new {base}()); }}\n"
        f"  {name} {used}(Object it) {{ return super.{used}(it); }}\n}}\n"
    )


def document(chance):
    return "".join(f"# {chance.choice(NAMES)}\n\nSee `{chance.choice(NAMES)}`.\n" for _ in range(3))


def notes(chance):
    return "".join(f"- Mind `{chance.choice([*NAMES, 'Ledger', 'tax.py'])}`.\n" for _ in range(3))


def package_manifest(chance):
    wanted = chance.sample(["express", "zod", "react"], 2)
    return json.dumps({"name": "web", "dependencies": dict.fromkeys(wanted, "1")})


def tsconfig(chance):
    return json.dumps({"compilerOptions": {"paths": {"@/*": [chance.choice(["./web/*", "./*"])]}}})


MAKERS = {
    **{f"{folder}{stem}.py": python_file for stem in STEMS for folder in ("pkg/", "")},
    **{f"web/{stem}.ts": typescript_file for stem in [*STEMS, "index"]},
    **{f"{folder}/{stem}.go": go_file for stem in STEMS[:2] for folder in GO_FOLDERS},
    **{f"java/{name}.java": java_file for name in [*TYPES, "Extra"]},
    "go.mod": lambda chance: f"module example.com/{chance.choice(['shop', 'shop', 'bank'])}\n",
    "pkg/__init__.py": python_file,
    "docs/guide.md": document,
    "README.md": document,
    **dict.fromkeys([".theus/memory/one.md", ".theus/memory/two.md", "AGENTS.md"], notes),
    "package.json": package_manifest,
    "tsconfig.json": tsconfig,
    "requirements.txt": lambda chance: chance.choice(["flask\n", "cart\nflask\n"]),
    ".gitignore": lambda chance: chance.choice(["tax.*\n", "docs/\n", "AGENTS.md\n", ""]),
}


def change_something(chance, repo):
    path = chance.choice(list(MAKERS))
    file, action = repo.root / path, chance.random()
    if not file.exists() or action < 0.6:
        repo.write({path: MAKERS[path](chance)})
    elif action < 0.75:
        file.unlink()
    elif action < 0.8:
        file.write_bytes(b"\0\1\2" * 50)
    else:
        other = chance.choice([name for name in MAKERS if MAKERS[name] is MAKERS[path]])
        file.replace(repo.root / other)


@pytest.mark.parametrize("seed", range(2))
def test_an_update_equals_a_rebuild(tmp_path, seed):
    chance = random.Random(seed)
    repo = Repo(tmp_path / "edited").write({path: make(chance) for path, make in MAKERS.items()})
    project = Project(repo.root)
    with refreshed(repo) as held:
        nodes = [node for block in held.reader.blocks() for node in held.reader.nodes_of(block)]
    for subject in chance.sample(sorted(node.id for node in nodes if node.is_code), 12):
        remember(repo, "Part of the ledger.", subject, scope="team")
    for step in range(5):
        for _ in range(chance.randint(2, 6)):
            change_something(chance, repo)
        rebuilt = Project(shutil.copytree(repo.root, tmp_path / f"copy{step}"))
        with project.snapshot(), rebuilt.snapshot():
            for question in QUESTIONS:
                assert project.query(question) == rebuilt.query(question)
        ours, theirs = project.index(), rebuilt.index()
        assert json_files(ours) == json_files(theirs)
        assert (ours.nodes, ours.edges, ours.skipped) == (
            theirs.nodes,
            theirs.edges,
            theirs.skipped,
        )
        assert not ours.failed


def test_two_checkouts_give_the_same_bytes_and_networkx_loads_them(tmp_path):
    chance = random.Random(0)
    files = SHOP | {f"many/file{number}.py": python_file(chance) for number in range(100)}
    outputs = []
    for place, jobs in ("one", "1"), ("else where/twö", "3"):
        repo = Repo(tmp_path / place).write(files)
        store = repo.json("index", "--jobs", jobs, env={"PYTHONHASHSEED": jobs})["store"]
        outputs.append([Path(store, n).read_bytes() for n in ("graph.json", "embeddings.json")])
    assert outputs[0] == outputs[1]

    data, embeddings = map(json.loads, outputs[0])
    graph = networkx.node_link_graph(data, edges="edges")
    assert list(graph) == list(embeddings["vectors"]) == sorted(graph)
    assert graph.number_of_edges() == len(data["edges"])
    assert graph.has_edge("file:shop/cart.py", "symbol:shop/cart.py::Cart")
    assert graph.has_edge("symbol:shop/cart.py::Cart", "symbol:shop/cart.py::Cart.total")
    assert graph.has_edge("symbol:shop/cart.py::Cart.total", "symbol:shop/tax.py::rate")
