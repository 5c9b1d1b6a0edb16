"""BullMQ and Bull, alone and in NestJS."""

from theus.frameworks.spec import Framework

_WORDS = ("bull", ".add(", ".addBulk(", ".process(", ".upsertJobScheduler(")

FRAMEWORKS = (Framework(__name__, ("javascript", "typescript", "tsx"), _WORDS, query=None),)
