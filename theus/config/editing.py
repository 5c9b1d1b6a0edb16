"""Edit a text file that belongs to the user or to another program.

Invariant: it keeps its encoding, BOM, newlines and mode, and a link stays a link.
"""

import codecs
import os
import shutil
from contextlib import suppress

from theus.config.files import atomic_write
from theus.config.limits import MAX_INPUT_BYTES, read_input
from theus.errors import TheusError

_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class EditedFile:
    """`text` is empty for a file that is missing. Its newlines are `\\n` if all were alike."""

    def __init__(self, path: str) -> None:
        self.path, self.exists, data = path, os.path.exists(path), b""
        if self.exists and not os.path.isfile(path):
            raise TheusError(f"{path} is not a regular file. Move it away.")
        if self.exists:
            with open(path, "rb") as file:
                data = read_input(file, path, "Edit it by hand.", MAX_INPUT_BYTES)
        # Bytes that are not UTF-8 pass through as they are.
        self._encoding = _MARKS.get(data[:2], "utf-8")
        self._errors = "surrogateescape" if self._encoding == "utf-8" else "surrogatepass"
        try:
            text = data.decode(self._encoding, self._errors)
        except UnicodeError:
            raise TheusError(f"{path} is not valid {self._encoding}. Save it as UTF-8.") from None
        self._bom = "\ufeff" * text.startswith("\ufeff")
        self._newline = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
        self.text = text.removeprefix("\ufeff").replace(self._newline, "\n")

    def save(self, text: str, mode: int = 0o600) -> None:
        """`mode` is that of a new file."""
        real = os.path.realpath(self.path)
        if self.exists and not os.access(real, os.W_OK):
            raise TheusError(f"{self.path} is read-only. Make it writable, then try again.")
        os.makedirs(os.path.dirname(real), exist_ok=True)
        data = (self._bom + text.replace("\n", self._newline)).encode(self._encoding, self._errors)
        with atomic_write(real, mode, durable=True) as file:
            file.write(data)
            with suppress(OSError):
                shutil.copymode(real, file.name)
