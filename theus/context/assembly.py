"""Put a whole package together within a budget.

Invariant: the estimate of the output is within the budget, and no note is in it twice. Room is
given to pinned notes, standing text, other notes, history and code, in that order, and each part
hands on what it does not use.
"""

from typing import NamedTuple

from msgspec.structs import replace

from theus.config.settings import Settings
from theus.context.contents import Contents, Spent
from theus.context.history import HISTORY, Thread, thread_of
from theus.context.material import Material
from theus.context.package import code_alone, code_part
from theus.context.preamble import INSTRUCTIONS, PERSONA, REPOSITORY, RULES, TOOLS, USER
from theus.context.recalled import RECALL, Recalled, recall_block
from theus.context.sharing import MAP, Printed, preamble_cap, share_preamble
from theus.memory.parsing import wording
from theus.render.base import Format
from theus.render.budget import Attempt, cut_words, settle, tallies
from theus.text.terminal import counted
from theus.text.tokens import estimate_tokens

_CODE = "code"
_ORDER = (PERSONA, USER, MAP, RECALL, _CODE, HISTORY, REPOSITORY, TOOLS, RULES, INSTRUCTIONS)
_CODE_TITLE = "Code from the repository"
_BRIEF_CUT = "Cut to fit the budget."
# Below this budget, the last line does not spend tokens on what was cut.
_TELLING_BUDGET = 250
# About what the recall block needs for one note.
_ONE_NOTE = 120


class _Part(NamedTuple):
    text: str
    spent: Spent
    cuts: list[str]


def assemble(
    contents: Contents, style: Format, budget: int, settings: Settings
) -> tuple[str, list[Spent]]:
    preamble = contents.preamble
    if not (preamble.documents or preamble.files or contents.recalled or contents.history):
        output = code_alone(contents.material, style, budget)
        return output, [Spent(_CODE, estimate_tokens(output), budget)]
    parts: list[_Part] = []

    def attempt(room: int) -> Attempt:
        parts[:] = _parts(contents, style, budget, room, settings)
        parts.sort(key=lambda each: _ORDER.index(each.spent.part))
        cuts, texts = [cut for part in parts for cut in part.cuts], [part.text for part in parts]
        words = cut_words(cuts) if budget >= _TELLING_BUDGET else _BRIEF_CUT
        return Attempt(style.document(texts), style.remark(words) if cuts else "", not any(texts))

    output = settle(attempt, budget, estimate_tokens(style.document([])), slack=2)
    spent = [part.spent for part in parts if part.text or part.cuts]
    rest = estimate_tokens(output) - sum(each.tokens for each in spent)
    return output, spent + ([Spent("frame", rest)] if rest else [])


def _parts(
    contents: Contents, style: Format, budget: int, room: int, settings: Settings
) -> list[_Part]:
    material, memory = contents.material, settings.memory
    has_code = bool(material.passages)
    # Even `--full` leaves a quarter to the task.
    spare = room - room // 4 if has_code or contents.history else room
    cap = spare if contents.full else preamble_cap(budget, settings.context.standing_tokens)
    pins = [each for each in contents.recalled if each.note.pinned]
    for_pins = estimate_tokens(recall_block(pins, style, room, 0).text)
    printed = share_preamble(contents.preamble, style, max(0, min(cap, room - for_pins)))
    parts = [_preamble_part(each) for each in printed]
    preamble_cost = sum(part.spent.tokens for part in parts)
    room -= preamble_cost

    said = {wording(note) for each in printed for note in each.notes}
    wanted = [each for each in contents.recalled if wording(each.node.text or "") not in said]
    if contents.full:
        share = max(spare - preamble_cost, min(room // 2, _ONE_NOTE))
    else:
        wanted = wanted[: memory.recall_limit + sum(each.note.pinned for each in wanted)]
        fair = max(room // 4, min(room // 2, _ONE_NOTE)) if has_code or contents.history else room
        share = min(memory.recall_tokens, fair) + for_pins
    recalled = recall_block(wanted, style, room, share)
    said |= {wording(each.node.text or "") for each in recalled.shown}
    parts.append(_recall_part(recalled, len(wanted), min(share, room)))
    room -= parts[-1].spent.tokens

    if contents.history:
        most = min(room, int(settings.session.history_share * (budget - preamble_cost)))
        thread = thread_of(contents.history, contents.task, style, most)
        parts.append(_history_part(thread, most))
        room -= parts[-1].spent.tokens

    advice = [a for a in material.advice if a.is_beside_code and wording(a.note.text) not in said]
    return [*parts, _code_part(replace(material, advice=advice), style, room)]


def _preamble_part(printed: Printed) -> _Part:
    cuts, detail = [], ""
    if printed.part != MAP:
        detail = f"{printed.name}: {len(printed.notes):,} of {counted(printed.total, 'paragraph')}"
    if printed.is_cut:
        name = "custom instructions" if printed.part == INSTRUCTIONS else printed.name
        cuts.append(f"{name} {'shortened' if printed.text else 'left out'}")
    return _Part(
        printed.text, Spent(printed.part, estimate_tokens(printed.text), None, detail), cuts
    )


def _recall_part(recalled: Recalled, wanted: int, limit: int) -> _Part:
    shown, tokens = len(recalled.shown), estimate_tokens(recalled.text)
    pinned = sum(each.note.pinned for each in recalled.shown)
    detail = f"{shown:,} of {counted(wanted, 'note')}, {pinned:,} pinned"
    cuts = _cuts("recalled note", recalled.shortened, wanted - shown)
    return _Part(recalled.text, Spent(RECALL, tokens, max(limit, tokens), detail), cuts)


def _history_part(thread: Thread, limit: int) -> _Part:
    detail = f"{thread.shown:,} of {counted(thread.total, 'turn')}"
    spent = Spent(HISTORY, estimate_tokens(thread.text), max(limit, 0), detail)
    return _Part(thread.text, spent, _cuts("turn", thread.clipped, thread.total - thread.shown))


def _code_part(material: Material, style: Format, room: int) -> _Part:
    title = style.heading(_CODE_TITLE)
    code = code_part(material, style, room - estimate_tokens(title))
    text = title + code.blocks if code.blocks else ""
    return _Part(text, Spent(_CODE, estimate_tokens(text), max(room, 0)), code.cuts)


def _cuts(noun: str, shortened: int, left_out: int) -> list[str]:
    return tallies([(shortened, noun, "shortened"), (left_out, noun, "left out")])
