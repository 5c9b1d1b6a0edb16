"""The `fetch` function and those that are called like it."""

from theus.frameworks.spec import Framework

_LANGUAGES = ("javascript", "typescript", "tsx", "vue", "svelte")
_WORDS = ("fetch", "Fetch", "useSWR", "sendBeacon", "EventSource")

FRAMEWORKS = (Framework(__name__, _LANGUAGES, _WORDS, is_local=True),)
