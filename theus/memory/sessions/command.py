"""Have the user's own command write a summary.

Invariant: it runs with no shell and outside the repository, sees no secret, and is ended with
all its children when its time is up.
"""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from theus.config.folders import config_dir
from theus.errors import TheusError
from theus.memory.sessions.records import Turn
from theus.memory.sessions.spoken_secrets import masked
from theus.text.decoding import decode
from theus.text.terminal import printable

_MOST_BYTES = 64 * 1024
_COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


def written_summary(command: Sequence[str], turns: Sequence[Turn], timeout: float) -> str:
    """What `command` prints for the turns. The error says what the command did wrong."""
    text = "".join(f"{turn.role}: {masked(turn.content)}\n\n" for turn in turns)
    try:
        # Unlike pipes, files cannot be held open against us by a child that lingers.
        with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
            given.write(text.encode())
            given.seek(0)
            process = subprocess.Popen(
                [os.path.expanduser(command[0]), *command[1:]],
                stdin=given,
                stdout=output,
                stderr=errors,
                cwd=config_dir(),
                start_new_session=True,
            )
            code = _wait(process, timeout)
            summary, complaint = _printed(output), _printed(errors).rpartition("\n")[2]
    except OSError as error:
        raise TheusError(f"could not be run: {error.strerror}") from None
    if code:
        raise TheusError(f"exited with {code}" + (f" ({complaint:.200})" if complaint else ""))
    if not summary:
        raise TheusError("printed nothing")
    return summary


def _wait(process: "subprocess.Popen[bytes]", timeout: float) -> int:
    try:
        return process.wait(timeout)
    except subprocess.TimeoutExpired:
        raise TheusError(f"took more than {timeout:g} s (session.summary_timeout)") from None
    finally:
        if process.returncode is None:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()


def _printed(file: IO[bytes]) -> str:
    file.seek(0)
    text = _COLOUR.sub("", decode(file.read(_MOST_BYTES))).replace("\r\n", "\n")
    return printable(masked(text)).strip()
