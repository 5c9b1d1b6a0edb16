"""Answer `impact` from the open index: what a change reaches, or the tests to run for it."""

from collections.abc import Sequence

from msgspec.structs import replace

from theus.errors import TheusError
from theus.graph.entity_names import hidden_by
from theus.graph.naming import find, folder_named
from theus.graph.notes import notes_about, notes_with
from theus.graph.unresolved import unseen_callers
from theus.impact.dependents import ReverseDependencies
from theus.impact.diffing import changes_in, is_followed, no_difference
from theus.impact.gaps import gaps_in, limits_met
from theus.impact.pages import pages_for
from theus.impact.reach import spread
from theus.impact.selection import Suite
from theus.model.graph import Node
from theus.model.impact import NAMED, Change, Diff, Impact, Selection
from theus.source.revisions import FETCH_ADVICE
from theus.store.reader import Reader
from theus.text.terminal import counted, listed
from theus.workspace import OpenIndex

_GAPS_NAMED = 5


def impact_of(
    index: OpenIndex,
    names: Sequence[str],
    diff: str | None,
    depth: int | None,
    guesses: bool,
    private: bool,
) -> Impact:
    change = _change(index, names, diff, private)
    rdeps = ReverseDependencies(index.reader, index.text_of, guesses)
    visible = index.visible(private)
    found = [
        replace(each, notes=notes_about(index.reader, each.node.id, private=private))
        if each.depth
        else replace(each, notes=notes_with(visible, each.node))
        for each in spread(rdeps, change.changes, depth)
    ]
    known = {each.node.id for each in found}
    notices = _notices(change, diff)
    for name in names:
        notices += hidden_by(index.reader, name, _nodes_named(index.reader, name, index.root)[0])
    if left := [edge for edge in rdeps.guesses_left if edge.source not in known]:
        notices.append(f"Left out: {counted(len(left), 'guessed call')}. Add --guesses.")
    changed = [each for each in found if not each.depth]
    notices += unseen_callers(index.reader, (each.node for each in changed))
    notices += (f"The graph may lack calls from {gap}." for gap in limits_met(rdeps, changed))
    results = sorted(found[len(changed) :], key=lambda each: each.depth)
    return Impact(changed, results, change.unfollowed, notices, pages_for(rdeps, found))


def tests_for(
    index: OpenIndex, names: Sequence[str], diff: str | None, depth: int | None, private: bool
) -> Selection:
    change = _change(index, names, diff, private)
    rdeps = ReverseDependencies(index.reader, index.text_of, guesses=True)
    suite = Suite(rdeps)
    tests, reached = suite.select(change.changes, depth)
    notices = _notices(change, diff)
    gaps = list(gaps_in(suite, rdeps, change, reached, depth))
    if change.unfollowed:
        notices.append("Any test may depend on such a file: run the whole suite to be sure.")
    if change.changes and not tests and not change.unfollowed:
        notices.append("The graph leads to no test. One may still run this code unseen.")
    elif unreached := gaps[len(change.unfollowed) :]:
        notices.append(f"Not followed to a test: {listed(unreached, _GAPS_NAMED)}.")
    return Selection(tests, change.unfollowed, notices + suite.notices(), gaps)


def _change(index: OpenIndex, names: Sequence[str], revision: str | None, private: bool) -> Diff:
    if not names and revision is None:
        raise TheusError("There is no change to follow. Give a NAME, or --diff HEAD.")
    reader = index.visible(private)
    nodes = [node for name in names for node in _nodes_named(reader, name, index.root)]
    diff = Diff([], [], [])
    if revision is not None:
        diff = changes_in(index, revision)
    unfollowed = {node.path for node in nodes if node.path and not is_followed(node)}
    changes = [Change(node, NAMED) for node in nodes] + diff.changes
    return Diff(
        changes, sorted(unfollowed.union(diff.unfollowed)), diff.cosmetic, unfetched=diff.unfetched
    )


def _nodes_named(reader: Reader, name: str, root: str) -> list[Node]:
    return folder_named(reader, name, root)[1:] or [
        find(reader, name, root=root, command="theus impact")
    ]


def _notices(change: Diff, revision: str | None) -> list[str]:
    notices = []
    if change.unfollowed:
        notices.append(f"The graph cannot follow a change to {listed(change.unfollowed)}.")
    if change.unfetched:
        notices.append(
            f"This partial clone lacks the old {listed(change.unfetched)}. {FETCH_ADVICE}"
        )
    if change.cosmetic:
        notices.append(f"Only comments, blank lines or prose differ in {listed(change.cosmetic)}.")
    return notices or ([] if change.changes else [no_difference(revision)])
