"""Gather what an LLM needs for a task, and write it within a budget."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from theus.config.settings import Settings
from theus.context.assembly import assemble
from theus.context.contents import Contents, Package, contents_data
from theus.context.follow_ups import topic_before
from theus.context.gathering import Gatherer
from theus.context.history import last_question
from theus.context.material import CHANGED, Material
from theus.context.preamble import read_preamble
from theus.context.ranker import candidates, probabilities
from theus.context.recalled import choose_notes
from theus.errors import TheusError
from theus.history.log import open_log
from theus.notes.recall import notes_in
from theus.notes.sessions import live_history
from theus.render.formats import FORMATS, TEXT
from theus.search.note_ranking import NoteMatch
from theus.text.terminal import counted, printable_json
from theus.workspace import OpenIndex, Workspace

_FORMATS = (*FORMATS, "json")
_LEAST_HITS, _TOKENS_A_HIT, _MOST_HITS = 40, 400, 500
_LEAST_FILE_SHARE = 0.1
_LEAST_FILES, _TOKENS_A_FILE, _MOST_FILES = 14, 800, 200


class ContextRequest(NamedTuple):
    """See `Project.context`."""

    text: str
    budget: int
    diff: str | None
    paths: Sequence[str]
    private: bool
    # What was asked before, if `text` follows it up.
    topic: str = ""


def package_for(
    workspace: Workspace, request: ContextRequest, format: str, *, full: bool, session: bool
) -> Package:
    if format not in _FORMATS:
        raise TheusError(f"There is no format {format!r}. Use one of: {', '.join(_FORMATS)}.")
    settings, budget = workspace.settings(), request.budget
    with workspace.reading():
        contents = _contents(workspace, request, settings, full, session)
    notices = contents.material.notices + _advice_on(contents, request.diff, request.paths)
    if format != "json":
        output, spent = assemble(contents, FORMATS[format], budget, settings)
        return Package(output, notices, budget, spent)
    try:
        _, spent = assemble(contents, TEXT, budget, settings)
    except TheusError:
        # A budget too small for any text is no obstacle to JSON.
        spent = []
    data = msgspec.to_builtins(contents_data(contents))
    output = printable_json(json.dumps(data, ensure_ascii=False, separators=(",", ":"))) + "\n"
    return Package(output, notices, budget, spent, data)


def material_for(workspace: Workspace, request: ContextRequest) -> Material:
    if request.diff is None:
        return workspace.answer(lambda index: _gather(index, request))
    from theus.impact.ranges import answer_after

    return answer_after(workspace, request.diff, lambda index: _gather(index, request))


def _gather(index: OpenIndex, request: ContextRequest) -> Material:
    text, budget, diff, paths, private, topic = request
    limit = min(max(_LEAST_HITS, budget // _TOKENS_A_HIT), _MOST_HITS)
    is_wanted = index.paths_passing(paths).__contains__ if paths else lambda _: True
    gatherer = Gatherer(index.visible(private), index.text_of, is_wanted)
    notices = []
    if diff is not None:
        from theus.impact.diffing import changes_in, no_difference

        change = changes_in(index, diff)
        gatherer.add_diff(change)
        if others := sorted(set(change.unfollowed) - change.texts.keys()):
            more = f" and {counted(len(others) - 1, 'more file')}" if others[1:] else ""
            notices.append(f"Changed, but not as text, and left out: {others[0]}{more}.")
        elif not change.texts:
            notices.append(no_difference(diff))
    if text.strip():
        hits, ranking, told = index.searcher.search_files(text, topic, limit, paths, private)
        if ranking:
            log, trouble = open_log(index)
            most = min(max(_LEAST_FILES, budget // _TOKENS_A_FILE), _MOST_FILES)
            files, signals = candidates(ranking, log, most, gatherer.texts_of)
            if files:
                chances = probabilities(files, signals, ranking).tolist()
                gatherer.add_ranked(files, chances, limit, is_name=ranking.question.is_name)
            told += trouble
        gatherer.add_hits(hits, is_ranked=True)
        notices += told
    elif paths and diff is None:
        listed = index.searcher.search(
            "", limit=limit, types=["file"], depth=0, paths=paths, private=private
        )
        gatherer.add_hits(listed.results, is_ranked=False)
    return gatherer.finish(text, notices)


def _contents(
    workspace: Workspace, request: ContextRequest, settings: Settings, full: bool, session: bool
) -> Contents:
    text, _, diff, paths, private, _ = request
    history = live_history(workspace) if session and private else None
    task = text or (last_question(history) if history else "")
    topic = topic_before(task, history) if history and task else ""
    material = material_for(workspace, request._replace(text=task, topic=topic))
    memories = notes_in(workspace, None, private)
    notices = list(dict.fromkeys(material.notices + memories.notices))
    if session and not private:
        notices.append("History is private, so --no-private leaves it out.")
    elif session and not history:
        notices.append("No session is live, so there is no history. See 'theus session add'.")
    store, folders = workspace.note_store(), _folders_at_work(material)
    preamble = read_preamble(
        store, settings.context.instructions, private=private, full=full, folders=folders
    )
    # The repository's instructions come under their label, and not again as code.
    labelled = {
        os.path.relpath(path, workspace.root).replace(os.sep, "/")
        for path in ([] if paths else preamble.repository_paths)
    }
    pieces = [p for p in material.pieces if p.role == CHANGED or p.node.path not in labelled]
    has_task = bool(task or paths or diff is not None)
    asked, matches = f"{task} {topic}".strip(), list[NoteMatch]()
    if asked and memories.results:
        with workspace.reading() as index:
            searcher = index.searcher
            matches, told = searcher.rank_notes(asked, searcher.note_entries(private))
        notices += told
    recalled = choose_notes(memories.results, asked, matches, newest=not has_task, full=full)
    passages = [p for p in material.passages if diff is not None or p.path not in labelled]
    material = replace(material, pieces=pieces, passages=passages, notices=notices)
    return Contents(task, preamble, recalled, material, history, full)


def _folders_at_work(material: Material) -> list[str]:
    """Those above the files that the package is mostly about, the outermost first."""
    worths = defaultdict[str, float](float)
    for passage in material.passages:
        worths[passage.path] += passage.worth
    least = _LEAST_FILE_SHARE * max(worths.values(), default=0)
    paths = [path.split("/") for path, worth in worths.items() if worth >= least]
    return sorted({"/".join(parts[:size]) for parts in paths for size in range(1, len(parts))})


def _advice_on(contents: Contents, diff: str | None, paths: Sequence[str]) -> list[str]:
    """Why a package has no code."""
    material = contents.material
    if material.passages or material.advice:
        return []
    preamble = contents.preamble
    has_memory = preamble.documents or preamble.files or contents.recalled or contents.history
    if contents.task or paths:
        return ["No code matches." if has_memory else "Nothing matches, so the package is empty."]
    if diff is None and not has_memory:
        return ['There is no task. Try: theus context "where are users saved"']
    return []
