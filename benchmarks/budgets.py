"""Measure `--budget` in real tokens: `python benchmarks/budgets.py TOKENIZER FOLDER...`.

TOKENIZER is the folder of the npm package gpt-tokenizer, which `node` runs. Draws symbols of each
FOLDER, and of a generated folder of dense data, and counts the output of `context`, `query`, `show`
and `callers` at each budget under cl100k_base and o200k_base. Indexes go to THEUS_CONFIG_DIR.
Exits 1 if an output passes its budget, or the median cut `context` of real code uses under 90%.
"""

import argparse
import base64
import json
import random
import string
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import NamedTuple

from theus import Project
from theus.context.package import code_alone
from theus.navigation.render import render_calls, render_profile
from theus.render.formats import FORMATS
from theus.search.render import render_answer

BUDGETS = (300, 1000, 2000, 4000, 16000)
LEAST_USE = 0.9
COUNTER = """
const names = ["cl100k_base", "o200k_base"], plain = {disallowedSpecial: new Set()};
const encoders = names.map(name => require(`${process.argv[1]}/cjs/encoding/${name}`));
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map(text => encoders.map(e => e.encode(text, plain).length))));
"""


class Output(NamedTuple):
    folder: str
    command: str
    budget: int
    text: str


def write_dense(folder: Path, draw: random.Random) -> None:
    makers = {
        "base64": lambda: base64.b64encode(draw.randbytes(57)).decode(),
        "digests": lambda: draw.randbytes(32).hex(),
        "uuids": lambda: str(uuid.UUID(bytes=draw.randbytes(16))),
        "numbers": lambda: ", ".join(f"{draw.uniform(-99, 99):.3f}" for _ in range(9)),
        "letters": lambda: "".join(draw.choices(string.ascii_lowercase, k=60)),
        "genome": lambda: "".join(draw.choices("ACGT", k=60)),
        "marks": lambda: "".join(draw.choices("!#$%&()*+,-./:;<=>?@[]^_`{|}~", k=60)),
        "emoji": lambda: "".join(chr(draw.randrange(0x1F300, 0x1F650)) for _ in range(12)),
    }
    folder.mkdir()
    for name, make in makers.items():
        rows = "".join(f'        "{make()}",\n' for _ in range(600))
        (folder / f"{name}.py").write_text(f"def {name}():\n    return [\n{rows}    ]\n", "utf-8")


def outputs(folder: Path, draws: int, seed: int, refresh: bool) -> Iterator[Output]:
    project, formats = Project(folder, refresh=refresh), cycle(FORMATS.values())
    with project.snapshot():
        kinds = ["function", "method", "class", "section"]
        nodes = [hit.node for hit in project.query("", types=kinds, limit=2000, depth=0).results]
        for node in random.Random(seed).sample(nodes, min(draws, len(nodes))):
            results = {
                "query": (render_answer, project.query(node.label, limit=50)),
                "show": (render_profile, project.show(node.id)),
                "callers": (render_calls, project.callers(node.id, depth=2)),
                "context": (code_alone, project.material(node.label)),
            }
            for budget in BUDGETS:
                for command, (render, result) in results.items():
                    text = render(result, next(formats), budget)
                    yield Output(folder.name, command, budget, text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokenizer", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--draws", type=int, default=8, help="symbols to draw from each folder")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-refresh", dest="refresh", action="store_false")
    arguments = parser.parse_args()
    draws, seed = arguments.draws, arguments.seed
    made = [o for each in arguments.folders for o in outputs(each, draws, seed, arguments.refresh)]
    with tempfile.TemporaryDirectory() as scratch:
        write_dense(Path(scratch, "dense"), random.Random(seed))
        made += outputs(Path(scratch, "dense"), 8, seed, refresh=True)
    command = ["node", "-e", COUNTER, str(arguments.tokenizer.resolve())]
    texts = json.dumps([each.text for each in made]).encode()
    counted = list(
        zip(made, json.loads(subprocess.check_output(command, input=texts)), strict=True)
    )

    print(f"{'':16}{'outputs':>8}{'over':>6}{'highest':>9}  median use of cut contexts")
    groups = {each.folder: {each.folder} for each in made}
    groups["real code"] = groups.keys() - {"dense"}
    for folder, members in groups.items():
        own = [(each, counts) for each, counts in counted if each.folder in members]
        shares = [max(counts) / each.budget for each, counts in own]
        cut = [
            [count / each.budget for count in counts]
            for each, counts in own
            if each.command == "context" and "Cut to fit" in each.text.splitlines()[-1]
        ]
        uses = [median(column) for column in zip(*cut, strict=True)]
        over, words = sum(share > 1 for share in shares), " / ".join(f"{u:.0%}" for u in uses)
        print(f"{folder:16}{len(own):>8}{over:>6}{max(shares):>9.0%}  {words}")
    is_over = any(max(counts) > each.budget for each, counts in counted)
    return int(is_over or min(uses, default=0) < LEAST_USE)


if __name__ == "__main__":
    sys.exit(main())
