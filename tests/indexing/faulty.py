"""The real tasks, in a worker that crashes or hangs on files named for it."""

import os
import time

from theus.indexing import linking, parsing
from theus.store.facts import FactTable

_DECLARING, _ASKED = FactTable.declaring, set()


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


def _declaring_once(facts, key):
    assert key not in _ASKED
    _ASKED.add(key)
    return _DECLARING(facts, key)


def link_task_that_asks_once(context, data):
    FactTable.declaring = _declaring_once
    return linking.link_task(context, data)
