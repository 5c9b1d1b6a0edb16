"""Turn the records of coding agents' logs, and the items of OpenAI's Responses API, into messages.

Invariant: what a program put in the user's place, such as its instructions, is not the user's turn.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

Record = dict[str, Any]

_INJECTED = re.compile(
    r"\s*(<[a-z]+[-_][\w-]+[ >].*</[a-z][\w-]+>\s*|<skill>.*|# AGENTS\.md instructions.*"
    r"|\[Request interrupted by user.*)",
    re.DOTALL,
)
_GEMINI_ROLES = {"user": "user", "gemini": "assistant"}
_WITHOUT_WORDS = re.compile(
    r"reasoning.*|compaction.*|item_reference|mcp_list_tools|mcp_approval.*"
)


def as_messages(records: Sequence[object]) -> list[object]:
    """A record that is of no known kind stays as it is. One with nothing said becomes None."""
    objects = [each for each in records if isinstance(each, dict) and "role" not in each]
    if any(each.get("type") == "gemini" or "projectHash" in each for each in objects):
        return list(_of_gemini(objects))
    is_claude = any("message" in o and o.get("type") in ("user", "assistant") for o in objects)
    return [_message(each, is_claude) if isinstance(each, dict) else each for each in records]


def _message(record: Record, is_claude: bool) -> object:
    kind = record.get("type")
    if "role" in record or not isinstance(kind, str):
        return record
    if "payload" in record:
        # Codex also logs each message as an event, for its screen.
        item = record["payload"] if kind == "response_item" else None
        found = _message(item, False) if isinstance(item, dict) else None
        return _dated(found, record) if isinstance(found, dict) and "role" in found else None
    if is_claude:
        message = record.get("message")
        if not isinstance(message, dict) or record.get("isSidechain"):
            return None
        is_own = record.get("isMeta") or record.get("isCompactSummary")
        return _dated(message | {"role": "system"} if is_own else message, record)
    if kind.endswith("_output"):
        return {"role": "tool", "content": _returned(record.get("output"))}
    if kind.endswith("_call"):
        return {
            "role": "assistant",
            "content": [{"type": "tool call", "name": record.get("name", kind)}],
        }
    return None if _WITHOUT_WORDS.fullmatch(kind) else record


def _returned(output: object) -> object:
    return output.get("content", output) if isinstance(output, dict) else output


def _of_gemini(records: list[Record]) -> Iterator[object]:
    """A message is written again when it changes, and `$set` may hold them all."""
    messages: dict[object, Record] = {}
    for record in records:
        whole = record["$set"] if isinstance(record.get("$set"), dict) else record
        listed = whole.get("messages")
        for each in listed if isinstance(listed, list) else [record]:
            if isinstance(each, dict) and str(each.get("type")) in _GEMINI_ROLES:
                messages[str(each.get("id", len(messages)))] = each
    for each in messages.values():
        calls = each.get("toolCalls") if isinstance(each.get("toolCalls"), list) else []
        message = {"role": _GEMINI_ROLES[each["type"]], "content": each.get("content") or None}
        yield _dated(message | {"tool_calls": [{"function": call} for call in calls or ()]}, each)


def _dated(message: Record, record: Record) -> Record | None:
    """With its time, and without the model's thoughts or what the program added."""
    content = message.get("content")
    parts = content if isinstance(content, list) else [content] if content else []
    parts = [part for part in parts if not _is_thought(part)]
    said = [part for part in parts if message.get("role") != "user" or not _is_injected(part)]
    if not parts and not message.get("tool_calls"):
        return None
    own = {"content": said} if said or not parts else {"role": "system", "content": parts}
    return message | own | {"logged_at": record.get("timestamp")}


def _is_thought(part: object) -> bool:
    return isinstance(part, dict) and bool(
        part.get("thought") or "thinking" in str(part.get("type"))
    )


def _is_injected(part: object) -> bool:
    text = part.get("text") if isinstance(part, dict) else part
    return isinstance(text, str) and bool(_INJECTED.fullmatch(text))
