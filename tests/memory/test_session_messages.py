import json

import pytest

from theus.errors import TheusError
from theus.memory.sessions.messages import read_messages
from theus.memory.sessions.records import Turn
from theus.memory.sessions.resending import new_turns

MESSAGES = [{"role": "user", "content": "Caffè\u2028latte?"}, {"role": "AI", "content": "Sì"}]
LINES = "\r\n\r\n".join(json.dumps(each, ensure_ascii=False) for each in MESSAGES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", [json.dumps(MESSAGES, indent=1), json.dumps({"messages": MESSAGES}), LINES]
)
def test_every_shape_gives_the_same_turns(text, encoding):
    turns = read_messages(text.encode(encoding))
    assert turns == [Turn("user", "Caffè\u2028latte?"), Turn("assistant", "Sì")]


def test_parts_calls_and_results():
    messages = [
        {"role": "user", "content": [{"type": "text", "text": "See"}, {"type": "image_url"}]},
        {"role": "assistant", "content": None, "tool_calls": [{"function": {"name": "grep"}}]},
        {"role": "user", "content": [{"type": "tool_result", "content": "We always use tabs."}]},
        {"role": "model", "parts": [{"text": "Done"}]},
    ]
    assert read_messages(json.dumps(messages).encode()) == [
        Turn("user", "See\n[image_url]"),
        Turn("assistant", "[tool call: grep]"),
        Turn("tool", "We always use tabs."),
        Turn("assistant", "Done"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no message"),
        ("hello", "not JSON"),
        ("[" * 100_000, "not JSON"),
        (LINES + '\n{"role": "us', "line 4"),
        ('[{"role": "user", "content": "a"}, 3]', "message 2"),
        ('{"role": "usr", "content": "a"}', "not a role"),
        ('{"role": "user", "text": "a"}', 'no "content"'),
        ('{"role": "user", "content": 3}', "not text"),
    ],
    ids=range(8),
)
def test_bad_input_names_its_cause(text, cause):
    with pytest.raises(TheusError, match=cause):
        read_messages(text.encode())


@pytest.mark.parametrize(
    ("known", "sent", "fresh"),
    [
        ("u1", "u1 a1", "a1"),
        ("s0 u1 a1", "s0 u1 a1 u2", "u2"),
        ("u1 a1", "u1 a1", ""),
        ("u1 a1 u2 a2", "u1 a1 u2 a2 u2", "u2"),
        ("u1 a1 u2 a2", "u2 a2 u3", "u3"),
        ("u1 a1 u2 a2", "u1 a1 u2 a3", "a3"),
        ("u1 a1 u2 a2 a3", "u1 a1 u2 a3 u4", "u4"),
        ("s0 u1 a1 u2 a2", "s0 u2 a3", "u2 a3"),
        ("u1 a1", "u1 a2", "u1 a2"),
        ("u1 a1 u2 a2", "u2 a2", "u2 a2"),
        ("s0 u1", "s1 u1 a1", "s1 a1"),
    ],
)
def test_resent_turns_are_told_from_repeated_words(known, sent, fresh):
    def turns(text):
        roles = {"s": "system", "u": "user", "a": "assistant"}
        return [Turn(roles[word[0]], word) for word in text.split()]

    assert new_turns(turns(known), turns(sent)) == turns(fresh)
