"""An update runs only some passes again, and must still give what a rebuild does."""

import random
import shutil
from pathlib import Path

from theus import Project
from theus.entities import linking

STOREFRONT = Path(__file__).parents[2] / "fixtures/repos/storefront"
EXPRESS = "const express = require('express')\nconst app = express()\n"
APP = "from flask import Flask\napp = Flask(__name__)\n@app.get('/x')\ndef view(): ...\n"


def graph(root, **options):
    return Path(Project(root).index(jobs=1, **options).store, "graph.json").read_bytes()


def edit(path, chance):
    lines = path.read_text().splitlines(keepends=True)
    at = chance.randrange(len(lines))
    match chance.choice(("shift", "append", "drop a line", "drop a line", "delete")):
        case "shift":
            lines.insert(at, "\n")
        case "append":
            lines.append("\n")
        case "drop a line":
            del lines[at]
        case "delete":
            path.unlink()
            return
    path.write_text("".join(lines))


def test_seeded_edits_give_the_graph_of_a_rebuild(tmp_path):
    root, twin = (shutil.copytree(STOREFRONT, tmp_path / name) for name in ("shop", "twin"))
    paths = sorted(p.relative_to(root) for p in root.rglob("*") if p.is_file() and p.stat().st_size)
    chance, seen = random.Random(9), {graph(root)}
    for _ in range(4):
        for path in chance.sample(paths, 4):
            shutil.copyfile(STOREFRONT / path, root / path)
            edit(root / path, chance)
            seen.add(updated := graph(root))
        shutil.rmtree(twin)
        assert updated == graph(shutil.copytree(root, twin), full=True)
    assert len(seen) > 8


def test_an_edit_runs_only_the_passes_that_it_bears_on(repo, monkeypatch):
    passes, run_pass = [], linking.run_pass

    def counted(facts, pass_name):
        passes.append(pass_name)
        return run_pass(facts, pass_name)

    def after(files):
        passes.clear()
        updated = graph(repo.write(files).root)
        ran = list(passes)
        assert updated == graph(repo.root, full=True)
        return ran

    monkeypatch.setattr(linking, "run_pass", counted)
    inline = f"{EXPRESS}app.get('/y', () => db.query('SELECT * FROM a'))\n"
    graph(repo.write({"a.py": APP, "b.js": inline, "c.sql": "CREATE TABLE a (id INT);\n"}).root)
    assert after({"a.py": APP + "def other(): ...\n"}) == []
    assert after({"b.js": "\n" + inline}) == ["routes", "tables"]
    assert after({"c.sql": "CREATE TABLE shop.a (id INT);\n"}) == ["tables"]
    assert after({".env": "KEY=1\n"}) == ["services"]


def test_a_file_that_only_hands_a_router_on_bears_on_its_routes(repo):
    files = {
        "main.js": f"{EXPRESS}const {{ pass }} = require('./pass')\npass(app)\n",
        "pass.js": "import { add } from './add'\nexport function pass(app) { add(app) }\n",
        "add.js": "export function add(server) { server.get('/y', () => 1) }\n",
    }
    assert b"route:GET /y" in graph(repo.write(files).root)
    files["pass.js"] = files["pass.js"].replace("add(app)", "add(abc)")
    assert b"route:GET /y" not in graph(repo.write(files).root)
