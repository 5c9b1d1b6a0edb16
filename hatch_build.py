"""Write the hash of the indexer's code into the wheel, so that no query has to compute it."""

import runpy
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SourceHashHook(BuildHookInterface):
    def initialize(self, version, build_data):
        self._folder = tempfile.TemporaryDirectory()
        # The code of an editable install goes on changing.
        if version != "editable":
            home = Path(self.root, "theus")
            module = runpy.run_path(str(home / "indexing" / "source_hash.py"))
            file = Path(self._folder.name, module["HASH_FILE"])
            file.write_text(module["compute_hash"](str(home)), encoding="ascii")
            build_data["force_include"][str(file)] = f"theus/{file.name}"

    def finalize(self, version, build_data, artifact_path):
        self._folder.cleanup()
