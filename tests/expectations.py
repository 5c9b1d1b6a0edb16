"""Fixtures that carry their expectations in comments. docs/extending.md gives the format."""

import re
from collections import defaultdict

_FILE = re.compile(r"^\W{1,4} ?file: (\S+)\W*$")
_VERBS = "defines|calls|guesses|uses|types|inherits|overrides|imports|doc|signature"
_VERBS += "|declares|runs|mentions|columns"
_EXPECTATION = re.compile(rf"(?:#|//|--|/\*|<!--|;;) (?:{_VERBS}): .*$")
_CLAUSE = re.compile(rf"(?:^|; )({_VERBS}): ")
_KINDS = {"call": "calls", "use": "uses", "type": "types", "inherit": "inherits"}
_KINDS["mention"] = "mentions"


def read_fixture(text):
    """The files without their expectations, and `{(path, line, verb): set of answers}`."""
    files, expected, path = defaultdict(list), {}, None
    for line in text.splitlines():
        if header := _FILE.match(line):
            path = header[1]
        elif path:
            if found := _EXPECTATION.search(line):
                line = line[: found.start()].rstrip()
                comment = found[0].partition(" ")[2].removesuffix("*/").removesuffix("-->")
                _, *parts = _CLAUSE.split(comment.strip())
                for verb, answer in zip(parts[::2], parts[1::2], strict=True):
                    expected[path, len(files[path]) + 1, verb] = _answers(verb, answer)
            files[path].append(line)
    return {path: "\n".join(lines) + "\n" for path, lines in files.items()}, expected


def _answers(verb, answer):
    if verb in ("doc", "signature"):
        return {answer}
    return set() if answer.startswith("nothing") else set(answer.split(", "))


def observed(graph):
    """What the graph says of each line, in the form of the expectations."""
    nodes = {node["id"]: node for node in graph["nodes"]}
    found = defaultdict(set)
    for node in nodes.values():
        if node["type"] == "symbol":
            place = node["path"], node["start_line"]
            found[*place, "defines"].add(f"{node['kind']} {node['id'].partition('::')[2]}")
            found[*place, "doc"].add(node["doc"])
            found[*place, "signature"].add(node["signature"])
    for edge in graph["edges"]:
        source = nodes[edge["source"]]
        target = edge["target"].partition(":")[2].removeprefix(f"{source['path']}::")
        verb = "imports" if edge["type"] == "imports" else _KINDS.get(edge.get("kind"))
        lines = edge.get("lines", ())
        if edge["target"].startswith("entity:column:"):
            verb, target = "columns", target.removeprefix("column:")
        elif edge["type"] == "defines" and edge["target"].startswith("entity:"):
            verb = "declares"
        elif source["type"] == "entity":
            verb, lines = "runs", [source["start_line"]]
        elif edge.get("kind") == "override":
            verb, lines = "overrides", [source["start_line"]]
        elif edge.get("confidence") == "guess":
            verb = "guesses"
        for line in lines:
            found[source["path"], line, verb].add(target)
    return found


def mismatches(expected, graph):
    found = observed(graph)
    return [
        f"{path}:{line} {verb}: expected {sorted(answers)}, got {sorted(found[path, line, verb])}"
        for (path, line, verb), answers in expected.items()
        if found[path, line, verb] != answers
    ]
