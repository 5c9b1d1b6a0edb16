"""Arrange every node under one root: part, folder, file, symbol, member.

Invariant: each node has one parent and no cycle forms, so the page can reach all of them.
"""

from collections import defaultdict
from posixpath import dirname

from theus.model.graph import KINDS, Node
from theus.repomap.atlas import Atlas
from theus.repomap.repo_graph import MAIN

ROOT, GROUP = "", "group"
_NOTES = "notes:"
_HEADINGS = {"env": "Environment", "other": "Other files"}


class Tree:
    """`nodes` are the graph's, after the groups that hold them. Parts come in order of weight."""

    def __init__(self, atlas: Atlas, name: str) -> None:
        self._atlas = atlas
        self._groups = {ROOT: _group(ROOT, "repository", name, doc=atlas.purpose)}
        self.parents: dict[str, str] = {}
        self._main_folders = set()
        for part in atlas.parts:
            if part.role == MAIN:
                self._main_folders.add(folder := "" if part.path == "./" else part.path[:-1])
                self._add(_group(f"part:{folder}/", "part", part.path, doc=part.purpose), ROOT)
        kinds = {node.kind for node in atlas.nodes.values() if node.type == "entity"}
        for kind in filter(kinds.__contains__, KINDS["entity"]):
            heading = _HEADINGS.get(kind, f"{kind.capitalize()}s")
            self._add(_group(f"entities:{kind}", "entities", heading), ROOT)
        self._place_members()
        self._place_the_rest()
        self._skip_lone_folders()
        self.nodes = [*self._groups.values(), *atlas.nodes.values()]

    def _add(self, group: Node, parent: str) -> str:
        self._groups.setdefault(group.id, group)
        self.parents[group.id] = parent
        return group.id

    def _place_members(self) -> None:
        nodes = self._atlas.nodes
        for link in self._atlas.links:
            # A method that is written apart from its type stays in the file that has it.
            if link.type == "contains" and nodes[link.source].path == nodes[link.target].path:
                above: str | None = link.source
                while above is not None and above != link.target:
                    above = self.parents.get(above)
                if above is None:
                    self.parents[link.target] = link.source

    def _place_the_rest(self) -> None:
        nodes = self._atlas.nodes.values()
        # The id of a file whose name is not UTF-8 cannot be made from its path as shown.
        files = {node.path: node.id for node in nodes if node.type == "file" and node.is_code}
        for node in nodes:
            if node.id in self.parents:
                continue
            if node.type == "entity":
                parent = f"entities:{node.kind}"
            elif not node.is_code:
                parent = self._add(_group(_NOTES, "notebook", "Notes"), ROOT)
            elif node.type == "symbol":
                parent = files[node.path]
            else:
                parent = self._folder(dirname(node.path or ""), self._atlas.roles[node.path or ""])
            self.parents[node.id] = parent

    def _folder(self, folder: str, role: str) -> str:
        """The group for the files of this role in a folder."""
        if role == MAIN and (folder in self._main_folders or not folder):
            return f"part:{folder}/"
        if not folder:
            heading = _HEADINGS.get(role, role.capitalize())
            return self._add(_group(f"{role}:", "supporting", heading), ROOT)
        key = f"{'folder' if role == MAIN else role}:{folder}/"
        if key not in self._groups:
            label = folder.rpartition("/")[2] + "/"
            self._add(_group(key, "folder", label, folder), self._folder(dirname(folder), role))
        return key

    def _skip_lone_folders(self) -> None:
        """A folder that is all that its parent holds would cost a click and show nothing."""
        children = defaultdict(list)
        for child, parent in self.parents.items():
            children[parent].append(child)
        for key in list(self._groups):
            while len(held := children[key]) == 1:
                lone = self._groups.get(held[0])
                if lone is None or lone.kind != "folder":
                    break
                children[key] = children.pop(lone.id)
                self.parents.update(dict.fromkeys(children[key], key))
                del self._groups[lone.id], self.parents[lone.id]
                outer = self._groups[key]
                label = outer.label + lone.label if outer.kind == "folder" else outer.label
                self._groups[key] = _group(key, outer.kind, label, lone.path, outer.doc)


def _group(key: str, kind: str, label: str, path: str | None = None, doc: str = "") -> Node:
    return Node(key, GROUP, kind, label, path, None, None, None, "", doc)
