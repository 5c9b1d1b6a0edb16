"""requests, httpx, aiohttp, test clients, and URLs that are built from a route's name."""

from theus.frameworks.spec import Framework

_NAMES = (
    "lient",
    ".fixture",
    "requests.",
    "httpx",
    "aiohttp.",
    "reverse",
    "redirect(",
    "url_for(",
    "url_path_for(",
)
_PATHS = ('"/', "'/", "}/")

FRAMEWORKS = (Framework(__name__, ("python",), (*_NAMES, *_PATHS), is_local=True),)
