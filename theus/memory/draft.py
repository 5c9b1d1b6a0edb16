"""Edit one note file in memory.

Invariant: the bytes outside the edited notes stay as they are, in the file's own encoding and
newlines, and every other note reads as before. An edit that cannot keep to that is refused.
"""

import codecs
from collections.abc import Mapping
from itertools import product
from typing import Any

from theus.config.limits import MAX_NOTE, check_length
from theus.errors import TheusError
from theus.memory.blocks import FENCE, RULE, MarkdownBlock, find_blocks, split_lines
from theus.memory.comments import VERSION, escape_text, find_comment, write_comment
from theus.text.decoding import decode, detect_encoding

# Ends a fence or a comment that was left open, which would take in the notes after it.
_BARRIER = f"\n{write_comment({})}\n\n"
# What may take a removed note's place, so that its neighbours do not run together.
_FILLERS = ("", "\n", "\n<!-- -->\n", _BARRIER)


def clean_text(text: str) -> str:
    """`text` as a note file gives it back."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").strip()
    if not text:
        raise TheusError("The note is empty. Give it some text.")
    if "\0" in text or text.encode(errors="replace").decode() != text:
        raise TheusError("The note holds bytes that are not text. Give it as UTF-8.")
    return text


def new_note_text(text: str) -> str:
    """As `clean_text`, within the limit. A note that is imported or moved is not new."""
    check_length(text, MAX_NOTE, "The note", "Keep the text in a file, and note where it is.")
    return clean_text(text)


class Draft:
    """Changes to `original`. Each names a block as it was found in those bytes.

    In a file that git merges, a comment gets a line of its own, since edits to lines that touch
    each other conflict.
    """

    def __init__(self, path: str, original: bytes | None, *, is_merged: bool = False) -> None:
        self.path, self.original, self._is_merged = path, original, is_merged
        data = original or b""
        self._encoding = _exact_encoding(data)
        is_wide = self._encoding.startswith(("utf-16", "utf-32"))
        self._errors = "surrogatepass" if is_wide else "surrogateescape"
        try:
            text = data.decode(self._encoding, self._errors)
        except UnicodeError:
            text = ""
        if self._encode(text) != data:
            raise self._refusal(f"it is not valid {self._encoding}. Save it as UTF-8")
        body = text.lstrip("\ufeff")
        self._bom = text[: len(text) - len(body)]
        self._lines = split_lines(body)
        self._newline = (_ending(self._lines[0]) if self._lines else "") or "\n"
        self._blocks = find_blocks(split_lines(decode(data)))
        self._texts: dict[int, str | None] = {block.start: block.text for block in self._blocks}
        self._added: list[tuple[str, str]] = []
        self._gaps: list[int] = []
        self.rewrites = False

    def append(self, text: str, values: Mapping[str, Any]) -> None:
        self._added.append((text, _bullet(text, write_comment(values), self._is_merged)))

    def adopt(self, text: str, comment: str) -> None:
        """Append a note from another file, with its comment as it stands."""
        self._added.append((text, _bullet(text, comment)))

    def remove(self, block: MarkdownBlock) -> None:
        self._put(block, "", None)
        self._gaps.append(block.start)

    def replace(self, block: MarkdownBlock, text: str, changes: Mapping[str, Any]) -> None:
        if text == block.text:
            self.annotate(block, changes)
            return
        bullet = _bullet(text, self._comment(block, changes), self._is_merged)
        self._put(block, bullet.replace("\n", self._newline), text)

    def annotate(self, block: MarkdownBlock, changes: Mapping[str, Any]) -> None:
        comment = self._comment(block, changes)
        at = block.comment_line if block.comment else block.end - 1
        line = self._lines[at]
        if block.comment and (old := find_comment(line)):
            self._lines[at] = line[: old.start] + comment + line[old.end :]
        else:
            content = line.rstrip("\r\n")
            own_line = self._is_merged or block.end - block.start > 1 or FENCE.match(content)
            gap = self._newline + " " * block.margin if own_line else " "
            self._lines[at] = content + gap + comment + _ending(line)
        self.rewrites = True

    def data(self) -> bytes:
        expected = [text for text in self._texts.values() if text is not None]
        expected += [text for text, _ in self._added]
        for lead, filler in product(("", _BARRIER), _FILLERS):
            lines = self._lines.copy()
            for at in self._gaps:
                lines[at] = filler.replace("\n", self._newline)
            data = self._encode(self._bom + self._with_added("".join(lines), lead))
            if [block.text for block in find_blocks(split_lines(decode(data)))] == expected:
                return data
        advice = "Edit it by hand" if self._encoding.startswith("utf") else "Save it as UTF-8"
        raise self._refusal(f"other notes in it would read differently. {advice}")

    def _with_added(self, text: str, lead: str) -> str:
        if not self._added:
            return text
        added = "".join(bullet for _, bullet in self._added)
        if text and not _ending(text):
            text += self._newline
        last = self._blocks[-1] if self._blocks else None
        in_list = last and last.margin and last.end == len(self._lines)
        if text and not in_list and split_lines(text)[-1].strip():
            lead = lead or "\n"
        return text + (lead + added).replace("\n", self._newline)

    def _put(self, block: MarkdownBlock, source: str, text: str | None) -> None:
        self._lines[block.start : block.end] = [source] + [""] * (block.end - block.start - 1)
        self._texts[block.start] = text
        self.rewrites = True

    def _comment(self, block: MarkdownBlock, changes: Mapping[str, Any]) -> str:
        old, where = block.comment, f"the comment on line {block.comment_line + 1}"
        if old and old.version > VERSION:
            raise self._refusal(f"{where} was written by a newer Theus. Upgrade Theus")
        if old and old.values is None:
            raise self._refusal(f"{where} is not valid JSON. Mend or delete the comment")
        return write_comment(changes, old)

    def _encode(self, text: str) -> bytes:
        try:
            return text.encode(self._encoding, self._errors)
        except UnicodeEncodeError as error:
            raise self._refusal(
                f"it is saved as {self._encoding}, which has no {text[error.start]!r}. "
                "Save it as UTF-8"
            ) from None

    def _refusal(self, reason: str) -> TheusError:
        return TheusError(f"Theus cannot change {self.path}: {reason}.")


def _bullet(text: str, comment: str, own_line: bool = False) -> str:
    first, *rest = escape_text(text).split("\n")
    if not rest and not own_line and not FENCE.match(first):
        return f"- {first} {comment}".rstrip() + "\n"
    head = ["-", f"  {first}"] if RULE.match(f"- {first}") else [f"- {first}"]
    tail = [*rest, comment] if comment else rest
    return "\n".join([*head, *(line and f"  {line}" for line in tail)]) + "\n"


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def _exact_encoding(data: bytes) -> str:
    """A codec that keeps the BOM as a character and so the byte order too."""
    # ASCII stays open to any character, whatever charset a note in it mentions.
    is_ascii = data.isascii() and b"\0" not in data
    encoding = (None if is_ascii else detect_encoding(data)) or "utf-8"
    encoding = encoding.removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be")
    return encoding
