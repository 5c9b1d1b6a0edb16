"""Properties of the readers of a repository's files. Ignore rules: tests/source."""

import json
import runpy
import shlex
import sqlite3
from contextlib import closing, suppress
from fnmatch import fnmatchcase

import pytest
from markdown_it import MarkdownIt

from tests.expectations import read_fixture
from tests.reliability.chances import chances, mutated, noise, resaved, seeded, text_of
from tests.support import CHECKOUT, FIXTURES
from theus import Project
from theus.entities.documents import read_document
from theus.entities.source import Source
from theus.extract.citations import citations_in
from theus.extract.facts import extract
from theus.frameworks.inspection import Inspection
from theus.frameworks.shell import _simple_commands
from theus.frameworks.sql.statements import Statement
from theus.frameworks.sql.tokens import statements
from theus.languages.registry import language_of, languages, manifest_reader
from theus.languages.spec import ManifestError
from theus.source.notebooks import as_script
from theus.source.patterns import IgnoreFile

SHAPES = runpy.run_path(str(CHECKOUT / "benchmarks" / "growth_shapes.py"))
MANIFESTS = {path: SHAPES["filled"](shape, 200) for path, shape in SHAPES["MANIFESTS"].items()}
GLOBS = [glob for language in languages() for glob in language.manifests]
# Manifests whose names differ from that of the sample that they can read.
ALIKE = {"Directory.*": "a.csproj", "packages.config": "a.csproj", "*gradle*": "build.gradle"}
ALIKE |= {"*requirements*": "requirements.txt", "*gem*": "Gemfile"}
ALIKE |= dict.fromkeys(("build.sc", "build.mill", "Dependencies.scala"), "build.sbt")
FRAMEWORKS = sorted((FIXTURES / "frameworks").glob("*/*.txt"))


def facts_of(path, text):
    language = language_of(path, text)
    return extract(path, text, language, Inspection(path, text, language))


def entities(repo, files):
    nodes = repo.write(files).graph()["nodes"]
    return {(n["kind"], n["label"], n.get("start_line")) for n in nodes if n["type"] == "entity"}


@seeded
@pytest.mark.parametrize("glob", GLOBS)
def test_a_manifest_gives_packages_on_its_own_lines_or_says_why_not(glob, seed):
    path = glob.replace("*", "").replace("[-_.]", "a-")
    names = [n for n in MANIFESTS if fnmatchcase(n, glob)]
    names += [name for alike, name in ALIKE.items() if fnmatchcase(path, alike)]
    assert names, f"Add a sample of {glob} to benchmarks/growth_shapes.py"
    read, sample = manifest_reader(path), MANIFESTS[names[0]]
    found = read(sample)
    assert [package.rpartition("p")[2] for package, _ in found] == [*map(str, range(len(found)))]
    assert len(found) > 1
    assert all(f"p{n}" in sample.split("\n")[line - 1] for n, (_, line) in enumerate(found))
    for chance in chances(seed, 60):
        text = mutated(chance, sample)
        assert text_of(path, resaved(chance, text)) == text_of(path, text.encode())
        with suppress(ManifestError):
            for package, line in read(text):
                assert package.encode().partition(b"/")[2], text
                assert 1 <= line <= text.count("\n") + 1, text


@seeded
def test_no_half_typed_file_fails_a_framework(repo, seed):
    texts = {}
    for fixture, chance in zip(FRAMEWORKS, chances(seed, len(FRAMEWORKS)), strict=True):
        for path, text in read_fixture(fixture.read_text(encoding="utf-8"))[0].items():
            for _ in range(2):
                broken = mutated(chance, text)
                assert "could not be read" not in facts_of(path, broken).problem, (path, broken)
            texts[f"{fixture.parent.name}-{fixture.stem}/{path}"] = broken
    report = Project(repo.write(texts).root).index()
    assert report.failed == []
    assert [each for each in Project(repo.root).status().skipped if "Error" in each.reason] == []
    assert [notice for notice in report.notices if "Error" in notice] == []
    graph = repo.graph()
    ids = {node["id"] for node in graph["nodes"]}
    assert all({edge["source"], edge["target"]} <= ids for edge in graph["edges"])
    for node in graph["nodes"]:
        if node.get("path") and "start_line" in node:
            last = texts[node["path"]].count("\n") + 1
            assert 1 <= node["start_line"] <= node["end_line"] <= last, node


def random_data(chance, depth=0):
    sort = chance.randrange(1 if depth == 0 else 4) if depth < 3 else 3
    size = range(chance.randint(1, 3))
    if sort == 0:
        return {f"k{n}{noise(chance, most=3)}": random_data(chance, depth + 1) for n in size}
    return [random_data(chance, depth + 1) for _ in size] if sort == 1 else noise(chance, ["a"])


def yaml_lines(chance, data):
    def scalar(text):
        is_simple = text.isprintable() and chance.random() < 0.5
        return "'" + text.replace("'", "''") + "'" if is_simple else json.dumps(text)

    is_map = isinstance(data, dict)
    for key in data:
        lead, value = (f"{scalar(key)}:", data[key]) if is_map else ("-", key)
        yield from chance.choice([[], [], [""], ["# a: comment"]])
        if isinstance(value, str):
            yield f"{lead} {scalar(value)}"
        elif chance.random() < 0.3:
            yield f"{lead} {json.dumps(value)}"
        else:
            yield lead
            yield from (f"  {line}" for line in yaml_lines(chance, value))


def plain(item):
    if isinstance(item.data, dict):
        return {key: plain(value) for key, value in item.data.items()}
    return [*map(plain, item.data)] if isinstance(item.data, list) else item.data


@seeded
def test_yaml_and_json_read_back_as_they_were_written(seed):
    for chance in chances(seed, 150):
        data = random_data(chance)
        written = {"a.yml": "\n".join(yaml_lines(chance, data)), "a.json": json.dumps(data)}
        for path, text in written.items():
            assert plain(read_document(Source(path, text, ""))) == data, text
            broken = mutated(chance, text)
            for item in filter(None, read_document(Source(path, broken, "")).walk()):
                assert item.line <= item.end_line <= broken.count("\n") + 2, broken


@seeded
def test_sql_names_the_tables_that_sqlite_touches(seed):
    def query(chance, depth=0):
        def table():
            if depth < 2 and chance.random() < 0.25:
                return f"({query(chance, depth + 1)})"
            return chance.choice(["{}", '"{}"', "`{}`", "[{}]"]).format(chance.choice("abcd"))

        gap = chance.choice([" ", "\n", " /* FROM e */ ", " -- JOIN e\n"])
        join = chance.choice([",", " JOIN", " LEFT JOIN", " cross join"])
        more = chance.choice(["", f"{join}{gap}{table()} AS u"])
        value = chance.choice(["1", "'FROM e; ''x'''", "(1 IN (2, 3))"])
        return f"SELECT t.x AS x, {value} AS y{gap}FROM{gap}{table()} t{more}"

    for chance in chances(seed, 200):
        lead = chance.choice(["{}", "INSERT INTO d {}", "DELETE FROM c WHERE EXISTS ({})"])
        text = lead.format(query(chance))
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript("".join(f"CREATE TABLE {name} (x, y);" for name in "abcde"))
            touched = set()
            database.set_authorizer(lambda _, name, *rest, add=touched.add: add(name) or 0)
            database.execute(text)
        (statement,) = map(Statement, statements(text))
        named = {use.name.text.strip('"`[]') for use in statement.uses}
        assert named == touched & set("abcde"), text


@seeded
def test_shell_words_are_those_that_were_quoted(seed):
    for chance in chances(seed, 300):
        commands = [["run", *(f"w{noise(chance, 'ab', 6)}" for _ in range(3))] for _ in range(3)]
        script = chance.choice([" && ", ";", "\n", " | "]).join(map(shlex.join, commands))
        assert list(_simple_commands(script)) == commands, script


@seeded
def test_docker_make_and_prisma_declare_what_was_written_and_where(repo, seed):
    forms = {
        ("Dockerfile", "env"): (
            ["ENV {}=1", "arg {}", 'ENV {}="a B=c"', "ENV {} some X=text", "  ENV {}=a\\ B=c"],
            ["", "# ENV NO=1", "RUN a \\\n ENV NO=1", "RUN <<END\nENV NO=1\nEND"],
        ),
        ("Makefile", "command"): (
            ["{}:", "{}: a.c\n\tno: x", "{}:: ; true", "{} : \\\n  a.c"],
            ["", "# no:", "A := no:", "define B\nno:\nendef", "%.o: %.c", "C = \\\n no:"],
        ),
        ("schema.prisma", "model"): (
            ["model {} {{\n  id Int @id\n}}", '  model {}{{ // }}\n  a String @default("}}")\n}}'],
            ["", "// model No {", "enum No {\n  A\n}", 'generator no {\n  a = "b"\n}'],
        ),
    }
    files, expected = {}, set()
    for ((path, kind), (declaring, other)), chance in zip(
        forms.items(), chances(seed, 3), strict=True
    ):
        text = ""
        for number in range(80):
            text += chance.choice(other) + "\n"
            expected.add((kind, f"N{number}", text.count("\n") + 1))
            text += chance.choice(declaring).format(f"N{number}") + "\n"
        files[path] = resaved(chance, text)
    assert {
        each for each in entities(repo, files) if each[0] not in ("table", "column")
    } == expected


@seeded
def test_markdown_headings_are_those_of_commonmark(seed):
    blocks = ["# One", "## Two ##", "Three\n===", "Four\n---", "Text", "#no", "***\n    # no"]
    blocks += ["```\n# no\n```", "~~~~\n~~~\n# no\n~~~~", "<!--\n# no\n-->", "> Quote", "- Item"]
    for chance in chances(seed, 200):
        text = "".join(b + chance.choice(["\n", "\n\n"]) for b in chance.choices(blocks, k=6))
        headings = [t for t in MarkdownIt().parse(text) if t.type == "heading_open" and not t.level]
        found = language_of("a.md", text).sections(text)
        assert [(s.line, f"h{s.level}") for s in found] == [
            (each.map[0] + 1, each.tag) for each in headings
        ], text


@seeded
@pytest.mark.parametrize("path", ["a.md", "a.rst"])
def test_sections_nest_and_citations_stand_on_their_lines(path, seed):
    pieces = ["\n# A\n", "\n## B\n", "\nC\n===\n", "\nD\n---\n", "`a.b`", " x/y.py ", "\n```\n"]
    for chance in chances(seed, 200):
        text = noise(chance, [*pieces, ":func:`f`", "\n\n"], 40)
        lines, symbols = text.split("\n"), facts_of(path, text).symbols
        assert len({symbol.key for symbol in symbols}) == len(symbols)
        for symbol in symbols:
            outer = symbols[symbol.parent] if symbol.parent >= 0 else symbol
            assert 1 <= outer.start_line <= symbol.start_line <= symbol.end_line, text
            assert symbol.end_line <= outer.end_line <= len(lines), text
        for name, places in citations_in(text, symbols, language_of(path, text).directive).items():
            written = name.removesuffix("()").removeprefix("./")
            assert all(written in lines[n - 1] for at in places.values() for n in at), text


@seeded
def test_a_notebooks_code_stays_on_its_lines(seed):
    for chance in chances(seed, 150):
        sources = [[f"x{c}{n} {noise(chance)!r}\n" for n in range(3)] for c in range(3)]
        cells = [{"cell_type": "code", "outputs": [{"source": "no"}], "source": s} for s in sources]
        text = json.dumps({"cells": cells}, indent=1)
        pairs = zip(as_script(text).split("\n"), text.split("\n"), strict=False)
        code = [(line, saved) for line, saved in pairs if line and not line.startswith("#")]
        assert [f"{line}\n" for line, _ in code] == [line for s in sources for line in s]
        assert all(json.dumps(f"{line}\n") in saved for line, saved in code)
        with suppress(ValueError):
            as_script(mutated(chance, text)).encode()


@seeded
def test_any_ignore_rule_is_undone_by_its_negation(seed):
    matched = 0
    for chance in chances(seed, 400):
        rule = "*" + noise(chance, ["*", "a", "**/", "[a-", "[:alpha:]", "[!"], 5).replace("\n", "")
        path = chance.choice(["a", "b/a", "a/", "é"])
        verdict = IgnoreFile(rule.encode()).excludes(path)
        undone = IgnoreFile(resaved(chance, f"{rule}\n!{rule}\n")).excludes(path)
        assert (verdict, undone) in ((True, False), (None, None)), rule
        matched += bool(verdict)
    assert matched > 20
