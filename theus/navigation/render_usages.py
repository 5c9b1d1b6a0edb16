"""Present usages: grouped by the symbol around them within a budget, or whole as JSON data."""

from itertools import groupby
from typing import Any

from theus.model.walks import DEFINITION, POSSIBLE, REFERENCE, Usage, Usages
from theus.render.base import Format
from theus.render.budget import Block, fit
from theus.render.cards import Row, clipped
from theus.render.rows import LINE_WIDTH, sizes, title_block
from theus.text.terminal import counted

_HEADINGS = {DEFINITION: "definitions", REFERENCE: "references", POSSIBLE: "possible_uses"}


def render_usages(usages: Usages, style: Format, budget: int) -> str:
    blocks = [title_block(usages.subjects, style)] if len(usages.subjects) == 1 else []
    words = [] if usages.lines else [f"No line has {clipped(usages.word, LINE_WIDTH)}."]
    if usages.namesakes:
        words = [f"Left out: {counted(usages.namesakes, 'line')} that can only mean a namesake."]
    if usages.skipped:
        words.append(f"Not searched: {counted(len(usages.skipped), 'file')} outside the index.")
    if words:
        blocks.append(Block("remark", [style.sentence(" ".join(words))]))
    for certainty, heading in _HEADINGS.items():
        if lines := [usage for usage in usages.lines if usage.certainty == certainty]:
            title = heading if usages.subjects else "lines"
            # A listing counts its rows, and here one row holds several lines.
            forms = [
                style.listing(
                    title, len(lines), [_rows(lines[:size], style), *[""] * (size - 1)][:size]
                )
                for size in sizes(len(lines), budget)
            ]
            blocks.append(Block("list", forms))
    return fit([blocks], budget, style)


def usages_data(usages: Usages) -> dict[str, Any]:
    return {
        "results": usages.subjects,
        "lines": [
            {
                "path": u.path,
                "line": u.line,
                "text": u.text,
                "certainty": u.certainty,
                "symbol": u.symbol.id,
            }
            for u in usages.lines
        ],
        "namesakes": usages.namesakes,
        "skipped": usages.skipped,
        "notices": usages.notices,
    }


def _rows(lines: list[Usage], style: Format) -> str:
    return "".join(
        style.row(Row(symbol, [], [(str(u.line), clipped(u.text, LINE_WIDTH)) for u in group]))
        for symbol, group in groupby(lines, lambda usage: usage.symbol)
    )
