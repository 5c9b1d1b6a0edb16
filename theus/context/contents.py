"""All that a package can be made of, before there is a budget; and the same as JSON data."""

from typing import Any

import msgspec
from msgspec import Struct

from theus.context.material import Material, material_data
from theus.context.preamble import REPOSITORY, Preamble
from theus.memory.sessions.records import History
from theus.memory.sessions.spoken_secrets import masked
from theus.notes.render import memories_data
from theus.notes.results import Memories, Memory


class Contents(Struct, frozen=True):
    """`recalled` is in the order of its claim on room. With `full`, no lean cap applies."""

    task: str
    preamble: Preamble
    recalled: list[Memory]
    material: Material
    history: History | None = None
    full: bool = False


class Spent(Struct, frozen=True):
    """What one part of a package took. `limit` is the most that it could have."""

    part: str
    tokens: int
    limit: int | None = None
    detail: str = ""


class Package(Struct, frozen=True):
    """The tokens in `spent` add up to the estimate of `text`, unless that is JSON."""

    text: str
    notices: list[str]
    budget: int
    spent: list[Spent]
    # What `text` encodes, if its format is JSON.
    data: dict[str, Any] | None = None

    @property
    def tokens(self) -> int:
        return sum(each.tokens for each in self.spent)

    def explanation(self) -> list[str]:
        lines = [f"Spent {self.tokens:,} of {self.budget:,} tokens:"]
        for each in self.spent:
            limit = "" if each.limit is None else f"at most {each.limit:,}"
            detail = "; ".join(filter(None, (each.detail, limit)))
            lines.append(f"  {each.part:<13}{each.tokens:>7,}  {detail}".rstrip())
        return lines


def contents_data(contents: Contents) -> dict[str, Any]:
    preamble = [
        {
            "part": each.part,
            "source": "repository" if each.part == REPOSITORY else "user",
            "file": each.name,
            "text": each.text(),
        }
        for each in contents.preamble.documents
    ]
    history = contents.history and {
        "session": contents.history.session,
        "topic": masked(contents.history.topic),
        "summary": masked(contents.history.summary),
        "turns": [
            msgspec.structs.asdict(turn) | {"content": masked(turn.content)}
            for turn in contents.history.turns
        ],
    }
    return material_data(contents.material) | {
        "standing": preamble,
        "memory_files": contents.preamble.files,
        "recall": memories_data(Memories(contents.recalled, []))["results"],
        "history": history,
    }
