"""Read the message lists that LLM tools exchange.

Invariant: all of the input becomes turns, or none does. What a tool returned is never put in the
user's mouth, since the user's turns give durable notes.
"""

import json
import re
from collections.abc import Iterator

from theus.errors import TheusError
from theus.memory.sessions.agent_logs import as_messages
from theus.memory.sessions.records import Turn
from theus.memory.times import moment_of
from theus.text.decoding import decode

ROLES = ("user", "assistant", "system", "tool")
_ALIASES = {
    "human": "user",
    "ai": "assistant",
    "model": "assistant",
    "developer": "system",
    "function": "tool",
}
_LISTS = ("messages", "input", "output", "data")
_SHAPE = 'Give messages such as [{"role": "user", "content": "Hello"}]'
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def role_named(name: str) -> str:
    role = _ALIASES.get(folded := name.strip().lower(), folded)
    if role not in ROLES:
        raise TheusError(f"{name!r:.40} is not a role. Use one of: {', '.join(ROLES)}.")
    return role


def encodable(text: str) -> str:
    """JSON can spell half of a character, which UTF-8 cannot."""
    return _SURROGATE.sub("\ufffd", text)


def read_messages(data: bytes) -> list[Turn]:
    """A JSON list, an object that holds one, or one message after another."""
    messages: list[object] = []
    for document in _documents(decode(data)):
        listed = document
        if isinstance(document, dict) and not document.keys() & {"role", "type", "projectHash"}:
            listed = next((document[key] for key in _LISTS if key in document), document)
        messages += listed if isinstance(listed, list) else [listed]
    if not messages:
        raise TheusError(f"Standard input holds no message. {_SHAPE}, or use --role ROLE TEXT.")
    turns, has_null = list[Turn](), None in messages
    for number, message in enumerate(as_messages(messages), 1):
        try:
            turns += _turns(message) if message is not None or has_null else ()
        except TheusError as error:
            raise TheusError(f"Nothing was added, because of message {number}: {error}") from None
    if not turns:
        raise TheusError("Nothing was added: these records hold nothing that was said.")
    return turns


def _documents(text: str) -> Iterator[object]:
    decoder, position = json.JSONDecoder(strict=False), 0
    while found := _NOT_SPACE.search(text, position):
        try:
            document, position = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            why = error if isinstance(error, json.JSONDecodeError) else "too deep or too long"
            raise TheusError(
                f"Nothing was added: standard input is not JSON ({why}). "
                f"{_SHAPE}, or for plain text: theus session add --role ROLE -"
            ) from None
        yield document


def _turns(message: object) -> list[Turn]:
    if not isinstance(message, dict) or not isinstance(message.get("role"), str):
        raise TheusError(f'it is not an object with a "role". {_SHAPE}.')
    if not message.keys() & {"content", "parts", "tool_calls"}:
        raise TheusError(f'it has no "content". {_SHAPE}.')
    role = role_named(message["role"])
    said, returned = [], []
    for part in _parts(message.get("content", message.get("parts"))):
        if isinstance(part, dict) and part.get("type") == "tool_result":
            returned.append("\n".join(map(_text, _parts(part.get("content")))))
        else:
            said.append(_text(part))
    calls = message.get("tool_calls")
    for call in calls if isinstance(calls, list) else ():
        said.append(_mention("tool call", call.get("function") if isinstance(call, dict) else None))
    time = message.get("logged_at")
    time = time if isinstance(time, str) and moment_of(time) else ""
    turns = [Turn("tool", text, time) for text in returned]
    return [*turns, Turn(role, "\n".join(said), time)] if said or not turns else turns


def _parts(content: object) -> list[object]:
    return content if isinstance(content, list) else [] if content is None else [content]


def _text(part: object) -> str:
    if isinstance(part, str):
        return part
    if not isinstance(part, dict):
        raise TheusError("its content is not text. Give a string, a list of parts or null.")
    if isinstance(text := part.get("text"), str):
        return text
    return _mention(str(part.get("type") or next(iter(part), "part")), part)


def _mention(kind: str, part: object) -> str:
    """What stands for a picture, a call or any other part that is not text."""
    name = part.get("name") if isinstance(part, dict) else None
    return f"[{kind}: {name}]" if isinstance(name, str) else f"[{kind}]"
