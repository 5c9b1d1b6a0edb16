"""The `theus` command: a thin face over `Project`.

Invariant: it ends with an exit code and at most a short message, never with a traceback.
"""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    # Our arrays are small: starting a thread for each core costs more than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most of what a command makes lives until it ends, so collecting often finds nothing.
    gc.set_threshold(200_000, 20, 20)
    # Unwinding removes half-written files and gives the terminal its cursor back.
    # Only the main thread may set a handler.
    with suppress(ValueError):
        if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        # Imported here so that an early Ctrl-C is as quiet as a late one.
        from theus.cli.group import run

        return run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        # A second Ctrl-C would print a traceback from Python's own shutdown.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        return _INTERRUPTED
    finally:
        gc.freeze()
