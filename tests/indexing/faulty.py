"""The real tasks, in a worker that crashes or hangs on files named for it."""

import os
import time

from theus.indexing import linking, parsing


def parse_task(data):
    if b"crashes.py" in data:
        os._exit(70)
    if b"hangs.py" in data:
        time.sleep(600)
    return parsing.parse_task(data)


def link_task(context, data):
    if b"crashes.py" in data:
        os._exit(70)
    while b"hangs.py" in data:
        pass
    if b"raises.py" in data:
        raise MemoryError
    return linking.link_task(context, data)


def forgetful_link_task(context, data):
    linking.MOST_LOADED_BYTES = -(1 << 40)
    return linking.link_task(context, data)
