"""The `fetch` function, those that are called like it, and thin wrappers of any client."""

from theus.frameworks.spec import Framework

_LANGUAGES = ("javascript", "typescript", "tsx", "vue", "svelte")
_WORDS = ("fetch", "Fetch", "useSWR", "sendBeacon", "EventSource", '"/', "'/", "`/")

FRAMEWORKS = (Framework(__name__, _LANGUAGES, _WORDS, is_local=True),)
