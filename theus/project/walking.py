"""Walk the graph from a name: its card, its callers and callees, and chains between two."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from theus.indexing.snapshot import IndexSnapshot
from theus.model.graph import Node
from theus.model.walks import Calls, Chain, Profile
from theus.project.arguments import at_least
from theus.project.base import Base

if TYPE_CHECKING:
    from theus.navigation.calls import CallGraph

_Answer = TypeVar("_Answer", Calls, Chain, Profile)


class Walking(Base):
    """A name that fits nothing raises `UnknownNameError`, and several, `AmbiguousNameError`."""

    def show(
        self, name: str, *, depth: int = 1, guesses: bool = False, private: bool = True
    ) -> Profile:
        """A node's source, its neighbours by relation, its tests and its notes."""
        from theus.navigation.profiles import profile_of

        def question(graph: "CallGraph") -> Profile:
            return profile_of(graph, self._subjects(graph, name, "theus show"), depth)

        return self._walk(question, depth, guesses, private)

    def callers(
        self, name: str, *, depth: int = 1, guesses: bool = False, private: bool = True
    ) -> Calls:
        """What calls `name`, within `depth` calls, nearest first."""
        return self._calls(name, "callers", depth, guesses, private)

    def callees(
        self, name: str, *, depth: int = 1, guesses: bool = False, private: bool = True
    ) -> Calls:
        """What `name` calls, within `depth` calls, nearest first."""
        return self._calls(name, "callees", depth, guesses, private)

    def path(
        self,
        start: str,
        goal: str,
        *,
        depth: int | None = None,
        guesses: bool = False,
        private: bool = True,
    ) -> Chain:
        """The shortest chain of calls, else of any edges, of at most `depth` steps."""
        from theus.navigation.chains import Chains

        def question(graph: "CallGraph") -> Chain:
            starts, goals = (self._subjects(graph, name, "") for name in (start, goal))
            return Chains(graph, depth).between(starts, goals)

        return self._walk(question, depth, guesses, private)

    def _calls(self, name: str, direction: str, depth: int, guesses: bool, private: bool) -> Calls:
        def question(graph: "CallGraph") -> Calls:
            return graph.calls(self._subjects(graph, name, f"theus {direction}"), direction, depth)

        return self._walk(question, depth, guesses, private)

    def _subjects(self, graph: "CallGraph", name: str, command: str) -> list[Node]:
        from theus.graph.entity_names import hidden_by
        from theus.graph.subjects import subjects_named

        subjects = subjects_named(graph.kin, name, self.root, command)
        graph.notices += hidden_by(graph.kin.reader, name, subjects[0])
        return subjects

    def _walk(
        self,
        question: Callable[["CallGraph"], _Answer],
        depth: int | None,
        guesses: bool,
        private: bool,
    ) -> _Answer:
        from theus.graph.excerpts import Excerpts
        from theus.graph.walking import Walker
        from theus.navigation.calls import CallGraph

        at_least(1, depth=depth)

        def ask(held: IndexSnapshot) -> _Answer:
            walker = Walker(self._reader_of(held, private))
            excerpts = Excerpts(walker.kin.node, held.text_of)
            graph = CallGraph(walker, excerpts, guesses=guesses)
            answer = question(graph)
            return replace(answer, notices=graph.notices + excerpts.notices())

        return self._answer(ask)
