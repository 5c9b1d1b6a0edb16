"""Which file a Haskell module is: `A.B` is `A/B.hs` under some folder of sources."""

import re

from theus.languages.folders import shared_depth
from theus.languages.modules import Module, ModuleRules, Vfs

_SUFFIXES = (".hs", ".hsc", ".lhs")
# A module does not say which package it is from. These are the widely used ones.
_PACKAGES = {
    **dict.fromkeys(
        ("Data.Map", "Data.Set", "Data.IntMap", "Data.IntSet", "Data.Sequence", "Data.Tree"),
        "containers",
    ),
    **dict.fromkeys(("Data.HashMap", "Data.HashSet"), "unordered-containers"),
    **{f"Control.Monad.{name}": "mtl" for name in ("State", "Reader", "Writer", "Except")},
    "Control.Concurrent.STM": "stm",
    "Control.DeepSeq": "deepseq",
    "Control.Lens": "lens",
    "Data.Aeson": "aeson",
    "Data.ByteString": "bytestring",
    "Data.Text": "text",
    "Data.Time": "time",
    "Data.Vector": "vector",
    "System.Directory": "directory",
    "System.FilePath": "filepath",
    "System.Process": "process",
    "Test.Hspec": "hspec",
    "Test.QuickCheck": "QuickCheck",
}


class HaskellModules(ModuleRules):
    def locate(self, vfs: Vfs, importer: str, module: str) -> Module | None:
        package, _, name = module.rpartition(":")
        rivals = [path for path in vfs.cached(_files, name) if path != importer]
        if package not in ("", "this"):
            rivals = [path for path in rivals if package in path.split("/")]
        if rivals:
            return Module(file=max(rivals, key=lambda path: _closeness(importer, path)))
        words = name.split(".")
        package = package or _PACKAGES.get(".".join(words[:3]), "")
        package = package or _PACKAGES.get(".".join(words[:2]), "")
        return Module(package=f"hackage/{package}") if package not in ("", "this") else None


def _files(vfs: Vfs, module: str) -> list[str]:
    found = []
    for suffix in _SUFFIXES:
        tail = "/" + module.replace(".", "/") + suffix
        for path in vfs.named(tail.rpartition("/")[2]):
            if not f"/{path}".endswith(tail):
                continue
            # A capitalised folder above it is most often the start of a longer name.
            folder = f"/{path}".removesuffix(tail).rpartition("/")[2]
            if not folder[:1].isupper() or re.search(
                rf"^module\s+{re.escape(module)}(?![\w.'])", vfs.text(path) or "", re.M
            ):
                found.append(path)
    return found


def _closeness(importer: str, path: str) -> tuple[int, int]:
    return shared_depth(importer, path), -path.count("/")
