"""Work out the words of each command from the groups above it."""

import posixpath
from collections import defaultdict
from typing import NamedTuple

from theus.entities.commands.facts import Attach, Command, Detail
from theus.entities.fact_index import FactFile, FactIndex, Found
from theus.entities.facts import HOLE

_MAX_PLACES, _MAX_DEPTH = 16, 30


class Place(NamedTuple):
    """Where a command is found: the command at the top, and the words below that."""

    root: int
    words: tuple[str, ...] = ()
    # Whether it adds no word, and so is the group above it.
    is_silent: bool = False
    doc: str = ""


class Trees:
    """A command is its position among the `Command` facts."""

    def __init__(self, facts: FactIndex) -> None:
        self._facts, self.commands = facts, facts.each(Command)
        self.details: dict[int, list[Found[Detail]]] = defaultdict(list)
        self._parents: dict[int, list[tuple[int, str, str]]] = defaultdict(list)
        # The programs that are their only command, and that command.
        self.collapsed: dict[int, int] = {}
        self._known: dict[int, list[Place]] = {}
        for found in facts.each(Detail):
            for command in self._points_to(found.file, found.fact.command, found.fact.framework):
                self.details[command].append(found)
        for file, attach in facts.each(Attach):
            for parent in self._points_to(file, attach.parent, attach.framework):
                for child in self._points_to(file, attach.child, attach.framework):
                    if child != parent:
                        self._parents[child].append((parent, file.text(attach.name), attach.doc))
        self._collapse()

    def _collapse(self) -> None:
        children: dict[int, list[int]] = defaultdict(list)
        for child, parents in self._parents.items():
            for parent, _, _ in parents:
                children[parent].append(child)
        for parent, (only, *others) in children.items():
            is_bare = self.commands[parent].fact.collapses and parent not in self.details
            if is_bare and self.is_top(parent) and not others and only not in children:
                self.collapsed[parent] = only

    def word(self, command: int) -> str:
        """Its own name, which holds `HOLE` if it is worked out at run time."""
        named = (self.commands[command], *self.details.get(command, ()))
        return next(filter(None, (file.text(fact.name).strip() for file, fact in named)), "")

    def program_name(self, command: int) -> str:
        word = self.word(command) or self.word(self.collapsed.get(command, command))
        if word and HOLE not in word:
            return word
        folder, name = posixpath.split(self.commands[command].file.path)
        # Such a file stands for its folder.
        return posixpath.basename(folder) or name if name.startswith("__") else name

    def is_top(self, command: int) -> bool:
        return command not in self._parents and not self.commands[command].fact.is_derived

    def places(self, command: int, depth: int = 0) -> list[Place]:
        if command in self._known or depth > _MAX_DEPTH:
            return self._known.get(command, [])
        # A group that is attached under itself finds this.
        self._known[command], own = [], self.word(command)
        found = []
        for parent, name, doc in self._parents.get(command, ()):
            word = "" if parent in self.collapsed else name or own
            for outer in self.places(parent, depth + 1):
                words = (*outer.words, word) if word else outer.words
                found.append(Place(outer.root, words, not word, doc))
        fact = self.commands[command].fact
        if not found and not fact.is_derived:
            found = [Place(command, (own,) if fact.is_part and own else ())]
        if len(found := list(dict.fromkeys(found))) > _MAX_PLACES:
            what = f"a command is listed under at most {_MAX_PLACES} groups"
            self._facts.lose(self.commands[command].file, what)
        self._known[command] = found[:_MAX_PLACES]
        return self._known[command]

    def _points_to(self, file: FactFile, ref: int, framework: str) -> list[int]:
        sites = self._facts.points_to(Command, file[ref])
        return [each for each in sites if self.commands[each].fact.framework == framework]
