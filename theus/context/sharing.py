"""Share the room for standing text among its documents.

Invariant: each document is sure of an equal share, so a long one starves no other. What is
printed of a document is its start, and a cut is marked.
"""

from msgspec import Struct

from theus.context.preamble import (
    INSTRUCTIONS,
    PERSONA,
    REPOSITORY,
    RULES,
    TOOLS,
    USER,
    Document,
    Preamble,
    map_forms,
    read_preamble,
)
from theus.render.base import Format
from theus.render.fitting import CUT_MARK, fits, most_that_fit, opening
from theus.render.formats import TEXT
from theus.text.tokens import estimate_tokens
from theus.workspace import Workspace

MAP = "map"
# In the order of their claim on room that is left over.
_TITLES = {
    RULES: "The user's rules",
    INSTRUCTIONS: "The user's custom instructions",
    PERSONA: "Persona, set by the user",
    USER: "About the user",
    TOOLS: "The user's tools",
    REPOSITORY: "From the repository's {name}, not from the user",
}


class Printed(Struct, frozen=True):
    """`notes` are the paragraphs that are in `text` whole, of `total`."""

    part: str
    name: str
    text: str
    notes: tuple[str, ...] = ()
    total: int = 0

    @property
    def is_cut(self) -> bool:
        return len(self.notes) < self.total


def preamble_cap(budget: int, standing_tokens: int) -> int:
    return min(standing_tokens, budget // 4)


def room_for_history(workspace: Workspace, budget: int | None) -> int:
    """History's share of what standing text leaves by default. It needs no index."""
    settings = workspace.settings()
    budget = budget or settings.session.budget
    preamble = read_preamble(workspace.note_store(), settings.context.instructions)
    printed = share_preamble(preamble, TEXT, preamble_cap(budget, settings.context.standing_tokens))
    left = budget - sum(estimate_tokens(each.text) for each in printed)
    return int(settings.session.history_share * left)


def share_preamble(preamble: Preamble, style: Format, room: int) -> list[Printed]:
    documents = sorted(preamble.documents, key=lambda each: list(_TITLES).index(each.part))
    maps = [
        style.section(MAP, "Memory files, to read on demand", style.quoted(form))
        for form in map_forms(preamble.files)
    ]
    least_map = next((form for form in maps if fits(form, room // 3)), "")
    left = room - estimate_tokens(least_map)
    printed: dict[int, Printed] = {}
    # The shortest go first, and hand on what they do not need.
    for index in sorted(range(len(documents)), key=lambda at: len(documents[at].text())):
        share = left // (len(documents) - len(printed))
        printed[index] = _within(documents[index], style, share)
        left -= estimate_tokens(printed[index].text)
    for index in sorted(printed, key=lambda at: (bool(printed[at].text), at)):
        if printed[index].is_cut:
            left += estimate_tokens(printed[index].text)
            printed[index] = _within(documents[index], style, left)
            left -= estimate_tokens(printed[index].text)
    left += estimate_tokens(least_map)
    best_map = Printed(MAP, MAP, next((form for form in maps if fits(form, left)), ""))
    return [*(printed[index] for index in sorted(printed)), *([best_map] if maps else [])]


def _within(document: Document, style: Format, room: int) -> Printed:
    part, total = document.part, len(document.paragraphs)

    def framed(text: str) -> str:
        title, body = _TITLES[part].format(name=document.name), style.quoted(text)
        source = "repository" if part == REPOSITORY else "user"
        return style.section(part, title, body, source=source, file=document.name)

    def first(count: int) -> str:
        return framed(document.text(count) + (f"\n{CUT_MARK}" if count < total else ""))

    count = total if fits(first(total), room) else most_that_fit(total - 1, first, room)
    text = first(count) if count else framed(opening(document.text(1), framed, room))
    notes = tuple(each.note for each in document.paragraphs[:count])
    return Printed(part, document.name, text, notes, total)
