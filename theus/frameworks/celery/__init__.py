"""Celery."""

from theus.frameworks.spec import Framework

_TASKS = ("shared_task", ".task\n", ".task(", "@task")
_SENDS = (".delay", ".apply_async(", ".send_task(", ".s(", ".si(", "celery")

FRAMEWORKS = (Framework(__name__, ("python",), (*_TASKS, *_SENDS), query=None),)
