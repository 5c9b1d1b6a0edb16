"""Work out the words of each command from the groups above it."""

import posixpath
from collections import defaultdict
from typing import NamedTuple

from theus.entities.clues import HOLE
from theus.entities.commands.clues import Attach, Command, Detail
from theus.entities.evidence import Evidence, Found, Witness

_MAX_PLACES, _MAX_DEPTH = 16, 30


class Place(NamedTuple):
    """Where a command is found: the command at the top, and the words below that."""

    root: int
    words: tuple[str, ...] = ()
    # The group that it is directly in, and what was said as it was put there.
    parent: int | None = None
    doc: str = ""


class Trees:
    """A command is its position among the `Command` clues."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self.commands = evidence, evidence.each(Command)
        self.details: dict[int, list[Found[Detail]]] = defaultdict(list)
        self._parents: dict[int, list[tuple[int, str, str]]] = defaultdict(list)
        self._known: dict[int, list[Place]] = {}
        for found in evidence.each(Detail):
            for command in self._held(found.file, found.clue.command, found.clue.framework):
                self.details[command].append(found)
        for file, attach in evidence.each(Attach):
            for parent in self._held(file, attach.parent, attach.framework):
                for child in self._held(file, attach.child, attach.framework):
                    if child != parent:
                        self._parents[child].append((parent, file.text(attach.name), attach.doc))

    def word(self, command: int) -> str:
        """Its own name, which holds `HOLE` if it is worked out at run time."""
        named = (self.commands[command], *self.details.get(command, ()))
        return next(filter(None, (file.text(clue.name).strip() for file, clue in named)), "")

    def program_name(self, command: int) -> str:
        if (word := self.word(command)) and HOLE not in word:
            return word
        folder, name = posixpath.split(self.commands[command].file.path)
        # Such a file stands for its folder.
        return posixpath.basename(folder) or name if name.startswith("__") else name

    def is_top(self, command: int) -> bool:
        return command not in self._parents and not self.commands[command].clue.is_derived

    def places(self, command: int, depth: int = 0) -> list[Place]:
        if command in self._known or depth > _MAX_DEPTH:
            return self._known.get(command, [])
        # A group that is attached under itself finds this.
        self._known[command], own = [], self.word(command)
        found = [
            Place(outer.root, (*outer.words, *filter(None, [name or own])), parent, doc)
            for parent, name, doc in self._parents.get(command, ())
            for outer in self.places(parent, depth + 1)
        ]
        clue = self.commands[command].clue
        if not found and not clue.is_derived:
            found = [Place(command, (own,) if clue.is_part and own else ())]
        self._known[command] = list(dict.fromkeys(found))[:_MAX_PLACES]
        return self._known[command]

    def _held(self, file: Witness, ref: int, framework: str) -> list[int]:
        held = self._evidence.held(Command, file[ref])
        return [each for each in held if self.commands[each].clue.framework == framework]
