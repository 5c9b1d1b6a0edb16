"""Gather what an LLM needs for a task, and write it within a budget."""

import json
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from theus.config.settings import Settings, load_settings
from theus.errors import TheusError
from theus.indexing.snapshot import IndexSnapshot
from theus.project.arguments import at_least, several
from theus.project.recalling import Recalling
from theus.project.sessions import Sessions
from theus.text.terminal import counted, printable_json

if TYPE_CHECKING:
    from theus.context.contents import Contents, Package
    from theus.context.material import Material

_FORMATS = ("text", "markdown", "xml", "json")
_LEAST_HITS, _TOKENS_A_HIT, _MOST_HITS = 40, 400, 500


class Packing(Sessions, Recalling):
    def context(
        self,
        text: str = "",
        *,
        budget: int = 4000,
        format: str = "text",
        diff: str | None = None,
        paths: Sequence[str] = (),
        private: bool = True,
        full: bool = False,
        session: bool = False,
    ) -> "Package":
        """Standing text, notes, code and, with `session`, history for a task. It writes no note.

        JSON is never cut. Its `spent` is that of the text format.
        """
        from theus.context.assembly import assemble
        from theus.context.contents import Package, contents_data

        if format not in _FORMATS:
            raise TheusError(f"There is no format {format!r}. Use one of: {', '.join(_FORMATS)}.")
        at_least(1, budget=budget)
        settings = load_settings(self.root)
        with self._reading():
            contents = self._contents(
                text.strip(), settings, budget, diff, paths, private, full, session
            )
        notices = contents.material.notices + _advice_on(contents, diff, paths)
        if format != "json":
            output, spent = assemble(contents, format, budget, settings)
            return Package(output, notices, budget, spent)
        try:
            _, spent = assemble(contents, "text", budget, settings)
        except TheusError:
            # A budget too small for any text is no obstacle to JSON.
            spent = []
        data = msgspec.to_builtins(contents_data(contents))
        output = printable_json(json.dumps(data, ensure_ascii=False, separators=(",", ":"))) + "\n"
        return Package(output, notices, budget, spent, data)

    def material(
        self,
        text: str = "",
        *,
        diff: str | None = None,
        paths: Sequence[str] = (),
        private: bool = True,
        budget: int = 4000,
    ) -> "Material":
        """The code and notes that bear on `text`, and on all that differs from the revision `diff`.

        Nothing is cut: a large `budget` only widens the search. To write the result within a
        budget, pass it to `theus.context.package.render_context`.
        """
        from theus.context.gathering import Gatherer

        paths = several(paths)
        limit = min(max(_LEAST_HITS, budget // _TOKENS_A_HIT), _MOST_HITS)

        def question(held: IndexSnapshot) -> "Material":
            is_wanted = self._paths_passing(held, paths).__contains__ if paths else lambda _: True
            gatherer = Gatherer(self._reader_of(held, private), held.text_of, is_wanted)
            notices = []
            if diff is not None:
                from theus.impact.diffing import changes_since

                change = changes_since(held.reader, self.root, diff, load_settings(self.root).index)
                gatherer.add_changes(change.changes)
                shown = {each.node.path for each in change.changes}
                if others := sorted({*change.cosmetic, *change.unfollowed} - shown):
                    more = f" and {counted(len(others) - 1, 'more file')}" if others[1:] else ""
                    notices.append(f"Changed, but not in code, and left out: {others[0]}{more}.")
                elif not change.changes:
                    notices.append(f"Nothing differs from {diff}.")
            if text.strip() or (paths and diff is None):
                answer = self._searcher_of(held).search(
                    text, limit=limit, depth=0, paths=paths, private=private
                )
                gatherer.add_hits(answer.results)
                notices += answer.notices if text.strip() else []
            return gatherer.finish(text, notices)

        return self._answer(question)

    def _contents(
        self,
        text: str,
        settings: Settings,
        budget: int,
        diff: str | None,
        paths: Sequence[str],
        private: bool,
        full: bool,
        session: bool,
    ) -> "Contents":
        from theus.context.contents import Contents
        from theus.context.history import last_question
        from theus.context.material import CHANGED
        from theus.context.preamble import read_standing
        from theus.context.recalled import choose_notes

        history = self.history() if session and private else None
        task = text or (last_question(history) if history else "")
        material = self.material(task, diff=diff, paths=paths, private=private, budget=budget)
        memories = self.notes(private=private)
        notices = list(dict.fromkeys(material.notices + memories.notices))
        if session and not private:
            notices.append("History is private, so --no-private leaves it out.")
        elif session and not history:
            notices.append("No session is live, so there is no history. See 'theus session add'.")
        standing = read_standing(
            self._library(), settings.context.instructions, private=private, full=full
        )
        # The repository's instructions come under their label, and not again as code.
        labelled = {
            os.path.relpath(path, self.root).replace(os.sep, "/")
            for path in ([] if paths else standing.repository_paths)
        }
        pieces = [p for p in material.pieces if p.role == CHANGED or p.node.path not in labelled]
        has_task = bool(task or paths or diff is not None)
        recalled = choose_notes(memories.results, task, newest=not has_task, full=full)
        material = replace(material, pieces=pieces, notices=notices)
        return Contents(task, standing, recalled, material, history, full)


def _advice_on(contents: "Contents", diff: str | None, paths: Sequence[str]) -> list[str]:
    """Why a package has no code."""
    material = contents.material
    if material.pieces or material.advice or material.gone:
        return []
    standing = contents.standing
    has_memory = standing.documents or standing.files or contents.recalled or contents.history
    if contents.task or paths:
        return ["No code matches." if has_memory else "Nothing matches, so the package is empty."]
    if diff is None and not has_memory:
        return ['There is no task. Try: theus context "where are users saved"']
    return []
