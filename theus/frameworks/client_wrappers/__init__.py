"""A project's own wrappers and hooks around any client, and records that describe a request."""

from theus.frameworks.spec import Framework

_LANGUAGES = ("javascript", "typescript", "tsx", "vue", "svelte")

FRAMEWORKS = (Framework(__name__, _LANGUAGES, query=None),)
