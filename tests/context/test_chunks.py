import pytest

from tests.expectations import read_fixture
from tests.support import FIXTURES, Repo
from theus.context.chunks import chunks_of
from theus.model.graph import Node
from theus.render.signatures import Signatures


def chunked(graph, path, text):
    nodes = [Node(**n) for n in graph["nodes"] if n["path"] == path and n["type"] != "entity"]
    nodes.sort(key=lambda node: (node.type != "file", node.start_line, -node.end_line))
    texts = [line.rstrip() for line in text.split("\n")]
    signatures = Signatures(nodes, texts)
    return chunks_of(nodes, texts, signatures), signatures, texts


@pytest.mark.parametrize("language", ["c", "elixir", "haskell", "java", "markdown", "ruby", "rust"])
def test_each_line_of_code_can_be_shown_and_is_in_one_chunk_at_most(tmp_path, language):
    fixture = min((FIXTURES / "languages" / language).iterdir())
    files = read_fixture(fixture.read_text(encoding="utf-8"))[0]
    graph = Repo(tmp_path).write(files).graph()
    for path in files.keys() & {node["path"] for node in graph["nodes"]}:
        chunks, signatures, texts = chunked(graph, path, files[path])
        lines = [number for chunk in chunks for number in chunk.lines]
        assert len(lines) == len(set(lines))
        shown = {*lines, *(number for chunk in chunks for number in signatures.over(chunk.symbol))}
        lost = [text.strip() for n, text in enumerate(texts, 1) if text and n not in shown]
        assert [text for text in lost if text != "end" and any(map(str.isalnum, text))] == []


def test_a_signature_goes_with_its_code_and_a_long_comment_stands_apart(repo):
    text = 'def f(a):\n    """One.\n\n    Two.\n    Three.\n    """\n    return a\n'
    chunks, _, _ = chunked(repo.write({"a.py": text}).graph(), "a.py", text)
    assert [(each.lines, each.is_prose) for each in chunks] == [
        ([2, 4, 5, 6], True),
        ([1, 7], False),
    ]


def test_a_long_body_is_cut_between_statements(repo):
    block = "    if a:\n        a = call(\n            a,\n        )\n    else:\n        a = 0\n"
    text = "def f(a):\n" + block * 12
    chunks, _, texts = chunked(repo.write({"a.py": text}).graph(), "a.py", text)
    assert len(chunks) > 2
    assert {texts[chunk.lines[0] - 1] for chunk in chunks[1:]} == {"    if a:"}
