import pytest

from theus.entities.documents import read_document, read_documents
from theus.entities.source import Source


def read(text, path="a.yml"):
    file = Source(path, text, "")
    return read_document(file), "; ".join(file.losses)


def test_an_entry_spans_its_own_lines_and_not_the_comments_after_it():
    document, problem = read("a:\n  b: 'it''s'\n  c: |\n    x\n    y\n\n# next\nd:\n")
    assert (document.get("a").line, document.get("a").end_line, problem) == (1, 5, "")
    assert [each.text for each in document.select("a.*")] == ["it's", "x\ny"]
    assert document.get("d")
    assert not document.get("e", "f")


def test_own_keys_beat_merged_ones_and_earlier_merges_beat_later():
    document, _ = read("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]\n")
    merged = {name: item.text for name, item in document.get("c").entries.items()}
    assert merged == {"x": "3", "y": "1", "z": "2"}


def test_aliases_of_aliases_are_walked_once():
    levels = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(50))
    document, _ = read(f"a0: &a0 [x]\n{levels}")
    assert [item.text for item in document.walk() if item.text] == ["x"]
    assert len(document.select("a50" + ".*" * 40)) == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.yml", "a: kept\nb: [1,\nc: 2\n"),
        ("a.yml", "a: kept\nb:\n\tc: 'open\n"),
        ("a.json", '{"a": "kept", "b": {"c": '),
        ("a.json", '{"a": "kept", "b": ' + "[" * 3000 + "]" * 3000 + "}"),
        ("a.yml", "a: kept\n" + "".join(" " * n + "b:\n" for n in range(400))),
        ("a.yml", "a: kept\nb:\n" + "- " * 400 + "c\n"),
    ],
    ids=["open list", "tab", "cut short", "deep json", "deep maps", "deep lists"],
)
def test_a_broken_file_gives_what_it_can_and_says_so(path, text):
    document, problem = read(text, path)
    assert document.get("a").text == "kept"
    assert problem


def test_a_long_file_is_read_to_its_end():
    document, problem = read("top:\n" + "".join(f"  k{n}: v\n" for n in range(33_000)))
    assert (document.get("top", "k32999").line, problem) == (33_001, "")


def test_each_document_of_a_stream_is_read():
    documents = read_documents(Source("a.yml", "a: 1\n---\na: 2\n", ""))
    assert [each.get("a").text for each in documents] == ["1", "2"]


def test_one_broken_entry_leaves_its_neighbours_whole():
    document, problem = read("top:\n  a:\n    x: 1\n  b:\n    x: {{ y }} z\n  c:\n    x: 3\n")
    assert (document.get("top", "c", "x").text, document.get("top", "c").line) == ("3", 6)
    assert document.get("top", "a", "x").text == "1"
    assert "line 5" in problem
