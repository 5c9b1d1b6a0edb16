"""What counts as a note, and that an edit touches nothing else."""

import random

import pytest

from theus.errors import TheusError
from theus.memory.comments import anchor_values
from theus.memory.draft import Draft, clean_text
from theus.memory.notes import Anchor, NoteFile
from theus.memory.parsing import parse_entries, parse_notes
from theus.text.decoding import decode

FILE = NoteFile("facts.md", "facts.md", "project", "note")
A, B = '<!-- theus:1 {"id":"a"} -->', '<!-- theus:1 {"id":"b"} -->'
FORMS = [
    (bom, encoding, newline)
    for bom, encoding in [
        ("", "utf-8"),
        ("\ufeff", "utf-8"),
        ("\ufeff", "utf-16-le"),
        ("\ufeff", "utf-16-be"),
        ("\ufeff", "utf-32-le"),
    ]
    for newline in ("\n", "\r\n", "\r")
]
PIECES = [
    *("word", "naïve 日本語 🙂", "a\u2028b", "\x0c", " ", "\t", "    ", "\\", "key: value", "..."),
    *("\n", "\n", "\n", "\n\n", "\n  ", "- ", "* ", "1. ", "# ", "> ", "--", "---", "===", "+++"),
    *("```", "```py", "~~~", "<!--", "-->", "<!-- theus:1 ", "<!-- theus\\:1 {} -->"),
]


def entries(data):
    return parse_entries(decode(data), FILE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- a\n* b\n\n\n+ c\n1. d\n2) e\n• f\n", list("abcdef")),
        ("one\ntwo\n\nthree", ["one\ntwo", "three"]),
        ("---\ntags: [x]\n---\n# T\nSub\n===\n<!-- hint\n- not this\n-->\n***\n- a\n-\n", ["a"]),
        ("---\n- a\n---\n- b\n", ["a", "b"]),
        ("- a\n  - inner\n\n  more\n- b", ["a\n- inner\n\nmore", "b"]),
        ("Run:\n```sh\n# build\n\n- x\n```\n\n#tag", ["Run:\n```sh\n# build\n\n- x\n```", "#tag"]),
        (f"- a {A}\n  typed later\nnext", ["a\ntyped later", "next"]),
        (f"- a {A} typed after", ["a typed after"]),
        (f"- a {A}\n  - b {B}", ["a", "b"]),
        (f"- group\n  - b {B}", ["group", "b"]),
        (f"```py\n\n- a {A}\n```", ["```py", "a", "```"]),
        (f"<!-- open\n\n- a {A}\n", ["<!-- open", "a"]),
        (f"a\n\n{A}\n", ["a"]),
    ],
)
def test_what_is_a_note(text, expected):
    assert [note.text for note in parse_notes(text)] == expected


def test_an_edit_keeps_unknown_keys_byte_for_byte():
    later = '"later":{"n": 1.50e3}'
    anchors = '"anchors":[{"subject":"s","fingerprint":"v1:a","w":2},["other"]]'
    data = f'* a  <!-- theus:1 {{"id":"a",{later},{anchors}}} -->  \n'.encode()
    [entry] = entries(data)
    assert entry.note.extra == {"later": {"n": 1500}}
    draft = Draft("f", data)
    new = anchor_values([Anchor("s", "v1:b")], entry.block.values["anchors"])
    draft.annotate(entry.block, {"anchors": new})
    assert draft.data() == data.replace(b"v1:a", b"v1:b")


@pytest.mark.parametrize(
    ("comment", "reason"), [('2 {"id":"a"}', "newer Theus"), ('1 {"id":', "not valid JSON")]
)
def test_a_comment_that_is_not_understood_is_never_rewritten(comment, reason):
    data = f"- text <!-- theus:{comment} -->\n".encode()
    [entry] = entries(data)
    assert entry.note.text == "text"
    with pytest.raises(TheusError, match=reason):
        Draft("f", data).annotate(entry.block, {"pinned": True})


def test_a_legacy_encoding_is_kept_or_the_edit_refused():
    data = "- Le café est déjà prêt\n".encode("cp1252")
    draft = Draft("f", data)
    draft.append("été", {"id": "a"})
    assert draft.data() == data + f"- été {A}\n".encode("cp1252")
    draft.append("日本", {"id": "b"})
    with pytest.raises(TheusError, match="Save it as UTF-8"):
        draft.data()


def test_an_ascii_file_that_mentions_a_charset_gets_utf8():
    data = b'- Pages start with <meta charset="windows-1251">\n'
    draft = Draft("f", data)
    draft.append("été 日本", {"id": "a"})
    assert draft.data() == data + f"- été 日本 {A}\n".encode()


@pytest.mark.parametrize("seed", range(4))
def test_any_text_survives_any_file(seed):
    chance = random.Random(seed)

    def noise(pieces):
        return "".join(chance.choices(pieces, k=chance.randrange(1, 14)))

    for _ in range(150):
        bom, encoding, newline = chance.choice(FORMS)
        typed = "# Notes\n" + noise(PIECES[:-2]) + noise(PIECES[:-2])
        data = (bom + typed.replace("\n", newline)).encode(encoding)
        texts = [entry.note.text for entry in entries(data)]
        assert texts == [entry.note.text for entry in entries(typed.encode())]
        for step in range(8):
            draft, found = Draft("f", data), entries(data)
            action = chance.choice(["add", "add", "pin", "remove"]) if found else "add"
            if action == "add":
                text = noise([*PIECES, A])
                texts.append(clean_text(text if text.strip() else "x"))
                draft.append(texts[-1], {"id": f"n{step}", "author": text})
                assert draft.data().startswith(data)
                assert entries(draft.data())[-1].note.author == text
            else:
                block = found[at := chance.randrange(len(found))].block
                if action == "pin":
                    draft.annotate(block, {"pinned": True})
                    assert entries(draft.data())[at].note.pinned
                else:
                    draft.remove(block)
                    del texts[at]
                lines = data.decode(encoding).split(newline)
                after = draft.data().decode(encoding)
                assert after.startswith(newline.join(lines[: block.start]))
                assert after.endswith(newline.join(lines[block.end :]))
            data = draft.data()
            assert [entry.note.text for entry in entries(data)] == texts
            assert not {"\r", "\n"} & set(data.decode(encoding).replace(newline, ""))
