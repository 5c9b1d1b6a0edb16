"""The real parsing task, in a worker that crashes or hangs on files named for it."""

import os
import time

from theus.indexing import parsing


def parse_task(data):
    if b"crashes.py" in data:
        os._exit(70)
    if b"hangs.py" in data:
        time.sleep(600)
    return parsing.parse_task(data)
