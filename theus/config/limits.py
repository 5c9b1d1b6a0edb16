"""The most that Theus takes of what a user hands it. docs/configuration.md states these.

Invariant: a limit stops new input alone. What is already stored opens at any size.
"""

from typing import BinaryIO

from theus.errors import TheusError

MIB = 1024 * 1024
MAX_INPUT_BYTES = 64 * MIB
MAX_CONFIG_BYTES = MIB
# In characters.
MAX_NAME = 10_000
MAX_NOTE = 1_000_000
MAX_TURN = 16_000_000


def read_input(source: BinaryIO, what: str, way_out: str, most: int = MAX_INPUT_BYTES) -> bytes:
    """All of `source`, which may have no end."""
    data = source.read(most + 1)
    if len(data) > most:
        raise too_large(what, way_out, most)
    return data


def too_large(what: str, way_out: str, most: int = MAX_INPUT_BYTES) -> TheusError:
    return TheusError(f"{what} is over the limit of {most // MIB} MiB. {way_out}")


def check_length(text: str, most: int, what: str, way_out: str) -> None:
    if len(text) > most:
        raise TheusError(
            f"{what} has {len(text):,} characters, over the limit of {most:,}. {way_out}"
        )
