import json
from xml.etree import ElementTree

import pytest

from theus.model.paths import from_disk
from theus.text.terminal import printable, printable_json, printable_line


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\x1b[31m\x07\rb", r"a\x1b[31m\x07\rb"),
        ("\x9b2J \u202e \U000e0041", r"\x9b2J \u202e \U000e0041"),
        ("caf\udce9.py", "caf%E9.py"),
        (from_disk("caf\udce9.py"), "caf%E9.py"),
        ("é 日本語 👩\u200d💻\t\\n\n", "é 日本語 👩\u200d💻\t\\n\n"),
    ],
)
def test_unsafe_characters_are_spelled_out_and_others_kept(text, expected):
    assert printable(text) == expected
    assert printable(expected) == expected


def test_any_character_gives_one_line_that_xml_takes():
    line = printable_line("".join(map(chr, range(0x10000))))
    assert len(line.splitlines()) == 1
    assert ElementTree.fromstring(f"<a><![CDATA[{line}]]></a>".encode()).text == line


def test_json_keeps_its_value():
    value = "a\x1b\x9b\u202e\U000e0041é"
    document = printable_json(json.dumps(value, ensure_ascii=False))
    assert document.isprintable()
    assert json.loads(document) == value
