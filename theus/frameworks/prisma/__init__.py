"""Prisma's schemas, and calls of its client."""

from theus.frameworks.spec import Framework

_SCRIPTS = ("javascript", "typescript", "tsx", "vue", "svelte")
_WORDS = ("risma", ".findMany", ".findUnique", ".findFirst", "where:", "data:", "db.", "tx.")

FRAMEWORKS = (
    Framework(__name__, ("prisma",), query=None),
    Framework(__name__, _SCRIPTS, _WORDS, query=None),
)
