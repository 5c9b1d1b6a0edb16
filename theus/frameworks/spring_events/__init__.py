"""Spring's application events."""

from theus.frameworks.spec import Framework

_WORDS = (
    "EventListener",
    "ApplicationListener<",
    "ModuleListener",
    "publishEvent",
    "registerEvent",
)

FRAMEWORKS = (Framework(__name__, ("java", "kotlin"), _WORDS, query=None),)
