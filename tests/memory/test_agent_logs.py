import json

import pytest

from theus import TheusError
from theus.memory.sessions.messages import read_messages

AT = {"timestamp": "2025-06-01T10:00:00.120Z"}
ASKED, ANSWERED = "Where is the total?", "In cart.py."
RESPONSES = [
    {"role": "user", "content": [{"type": "input_text", "text": ASKED}]},
    {"type": "reasoning", "id": "rs_1", "summary": []},
    {"type": "function_call", "call_id": "c", "name": "grep", "arguments": "{}"},
    {"type": "function_call_output", "call_id": "c", "output": "cart.py:3"},
    {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": ANSWERED}],
    },
]
INSTRUCTED = [
    {"type": "input_text", "text": "<environment_context>\nWe use x.\n</environment_context>"}
]
CODEX = [
    {"type": "session_meta", "payload": {"id": "s"}, **AT},
    {
        "type": "response_item",
        "payload": {"type": "message", "role": "user", "content": INSTRUCTED},
    },
    {"type": "event_msg", "payload": {"type": "user_message", "message": ASKED}, **AT},
    *({"type": "response_item", "payload": item, **AT} for item in RESPONSES),
]


def claude(role, content, **more):
    return {"type": role, "uuid": "u", "message": {"role": role, "content": content}, **AT, **more}


CLAUDE = [
    {"type": "queue-operation", "operation": "enqueue", "content": ASKED},
    claude("user", "We use x.", isMeta=True),
    claude(
        "user",
        [
            {"type": "text", "text": ASKED},
            {"type": "text", "text": "<ide_selection>a</ide_selection>"},
        ],
    ),
    claude("assistant", [{"type": "thinking", "thinking": "Hm"}]),
    claude("assistant", [{"type": "tool_use", "name": "grep", "input": {}}]),
    claude("user", "We use x.", isSidechain=True),
    claude("user", [{"type": "tool_result", "content": "cart.py:3"}]),
    claude("assistant", [{"type": "text", "text": ANSWERED}]),
]
GEMINI = [
    {"id": "1", "type": "user", "content": [{"text": ASKED}], **AT},
    {"id": "2", "type": "gemini", "content": "", **AT},
    {"id": "2", "type": "gemini", "content": "", "toolCalls": [{"name": "grep"}], **AT},
    {"id": "3", "type": "info", "content": "Saved.", **AT},
    {"id": "4", "type": "gemini", "content": ANSWERED, **AT},
]
HEAD = {"sessionId": "s", "projectHash": "h"}
LOGS = {
    "responses": [RESPONSES],
    "a request": [{"model": "m", "input": RESPONSES}],
    "codex": CODEX,
    "claude": CLAUDE,
    "gemini lines": [HEAD, *GEMINI, {"$set": {"lastUpdated": ""}}],
    "gemini whole": [HEAD | {"messages": GEMINI}],
}


def turns_of(records):
    return read_messages("\n".join(map(json.dumps, records)).encode())


@pytest.mark.parametrize("name", LOGS)
def test_only_what_the_user_typed_is_the_users(name):
    turns = turns_of(LOGS[name])
    assert [turn.content for turn in turns if turn.role == "user"] == [ASKED]
    call, answer = [turn for turn in turns if turn.role == "assistant"]
    assert (call.content[-5:], answer.content) == ("grep]", ANSWERED)
    assert answer.time == ("" if name in ("responses", "a request") else AT["timestamp"])


def test_a_record_of_no_known_kind_is_refused():
    with pytest.raises(TheusError, match="message 2"):
        turns_of([RESPONSES[0], {"type": "weather"}])


def test_a_turn_keeps_its_indentation(repo):
    repo.run("session", "add", "--role", "user", "-", stdin="\n    x = 1\n    y = 2\n")
    assert repo.json("session show")["messages"][0]["content"] == "    x = 1\n    y = 2"
