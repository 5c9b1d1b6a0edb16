"""Clients with a method for each verb: axios, ky, superagent and Angular's HttpClient."""

from theus.frameworks.spec import Framework

_LANGUAGES = ("javascript", "typescript", "tsx", "vue", "svelte")
_NAMES = ("axios", "baseURL", "prefixUrl", "HttpClient", "http.", "api.", "lient.", "url:")
_PATHS = ('"/', "'/", "`/", "}/")

FRAMEWORKS = (Framework(__name__, _LANGUAGES, (*_NAMES, *_PATHS), is_local=True),)
