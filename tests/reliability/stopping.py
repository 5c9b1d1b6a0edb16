"""`python stopping.py SIGNAL STEP LOG ARGUMENT...`: the command, stopped at a chosen step.

A step is a call that may touch the disk. After that one, the signal goes to the process group.
LOG gets a line for each step and for each child process.
"""

import os
import subprocess
import sys
from importlib import import_module

from theus.cli import main

CALLS = {
    ("Connection", "execute"),
    ("Connection", "executemany"),
    ("Connection", "close"),
    ("BufferedWriter", "write"),
    *(("module", name) for name in ("open", "replace", "unlink", "fsync", "flock", "mkdir")),
}


def stop_at(signal, last, log):
    steps = 0

    class Logged(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            os.write(log, b"child %d\n" % self.pid)

    def count(frame, event, called):
        nonlocal steps
        if event == "c_return" and (type(called.__self__).__name__, called.__name__) in CALLS:
            steps += 1
            os.write(log, f"step {called.__name__}\n".encode())
            if steps == last:
                os.killpg(0, signal)

    # Imports are slow under a profiler.
    for module in ("filelock", "theus.cli.group", "theus.api", "theus.indexing.update"):
        import_module(module)
    subprocess.Popen = Logged
    sys.setprofile(count)


if __name__ == "__main__":
    signal, step, log, *arguments = sys.argv[1:]
    stop_at(int(signal), int(step), os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC))
    code = main(arguments)
    sys.setprofile(None)
    sys.exit(code)
