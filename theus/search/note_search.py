"""Search the notes of an index, with the user's sentence model if there is one.

Invariant: a model that cannot be used costs no answer, and a notice says why.
"""

import os
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from msgspec import Struct

from theus.config.folders import config_dir
from theus.errors import TheusError
from theus.search.note_ranking import NoteMatch, rank_notes
from theus.search.question import LONGEST_QUERY, parse
from theus.search.vocabulary import expand
from theus.store import side_files
from theus.store.notes import NoteEntry
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array

_SCALE, _MOST_SPARE = 127, 50_000


class _Vectors(Struct):
    """By the hash of a text: its vector, scaled to fill signed bytes."""

    model: str = ""
    by_text: dict[bytes, bytes] = {}


class NoteSearch:
    """`store` is the index's folder, and `model` the setting of that name."""

    def __init__(
        self,
        model: str,
        store: str,
        may_write: bool,
        progress: Callable[[str, int, int], None] | None,
    ) -> None:
        self._folder = model and os.path.join(config_dir(), os.path.expanduser(model))
        self._store, self._may_write, self._progress = store, may_write, progress
        self._vectors: _Vectors | None = None

    def rank(
        self,
        index: SearchIndex,
        text: str,
        entries: Sequence[NoteEntry],
        text_of: Callable[[NoteEntry], str],
    ) -> tuple[list[NoteMatch], list[str]]:
        """The matches, and notices."""
        notices: list[str] = []
        cosines = partial(self._cosines, text[:LONGEST_QUERY], entries, text_of, notices)
        return rank_notes(parse(text), expand(index, text).respelled, entries, cosines), notices

    def _cosines(
        self,
        text: str,
        entries: Sequence[NoteEntry],
        text_of: Callable[[NoteEntry], str],
        notices: list[str],
    ) -> Array | None:
        if not self._folder:
            return None
        from theus.search.sentence_model import load_model

        try:
            model = load_model(self._folder)
        except TheusError as error:
            notices.append(
                f"Notes were searched by keywords alone, as the model of search.model {error}."
                " Run `theus model install`."
            )
            return None
        kept = self._vectors or side_files.load(self._store, side_files.VECTORS, _Vectors)
        self._vectors = kept = kept if kept and kept.model == model.identity else _Vectors()
        kept.model, known = model.identity, kept.by_text
        missing = {entry.words: entry for entry in entries if entry.words not in known}
        for done, entry in enumerate(missing.values(), 1):
            vector = model.embed(text_of(entry))
            scaled = vector * _SCALE / (np.abs(vector).max() or 1)
            known[entry.words] = scaled.round().astype(np.int8).tobytes()
            if self._progress:
                self._progress("Reading notes with the model", done, len(missing))
        if missing and self._may_write:
            self._save(kept, entries)
        rows = np.frombuffer(b"".join([known[entry.words] for entry in entries]), np.int8)
        matrix = rows.reshape(len(entries), model.size).astype(np.float32)
        cosines: Array = matrix @ model.embed(text) / np.maximum(np.linalg.norm(matrix, axis=1), 1)
        return cosines

    def _save(self, kept: _Vectors, entries: Sequence[NoteEntry]) -> None:
        """Another kind of question has other entries, so vectors go only when many are unused."""
        wanted = {entry.words for entry in entries}
        spare = [key for key in kept.by_text if key not in wanted]
        for key in spare[:-_MOST_SPARE]:
            del kept.by_text[key]
        side_files.save(self._store, side_files.VECTORS, kept)
