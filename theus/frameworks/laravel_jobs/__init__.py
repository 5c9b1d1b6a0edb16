"""Laravel's jobs, events and listeners."""

from theus.frameworks.spec import Framework

_WORDS = ("dispatch", "event(", "Bus::", "Queue::", "job(new", "function handle(")

FRAMEWORKS = (Framework(__name__, ("php",), _WORDS, query=None),)
