"""What the resolver could not do for one file: calls left open, and limits met."""

from collections import defaultdict
from types import TracebackType

from theus.model.declarations import Reference
from theus.resolve.memo import LimitError


class Losses:
    """As a context, it catches a limit and notes which."""

    def __init__(self) -> None:
        self.unresolved: dict[str, list[int]] = defaultdict(list)
        self.limits: dict[str, None] = {}

    def count(self, name: str, reference: Reference) -> None:
        for lines in reference.sites.values():
            self.unresolved[name] += lines

    def note(self, limit: LimitError) -> None:
        self.limits |= dict.fromkeys(limit.args)

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        if isinstance(error, LimitError):
            self.note(error)
        return isinstance(error, LimitError)
