"""Add and remove the lines that tell an agent when to use which tool."""

_BEGIN, _END = "<!-- theus:begin -->", "<!-- theus:end -->"
_LINES = f"""{_BEGIN}
## Theus

The `theus` MCP tools answer from a graph of the code. Use them before you grep or read files.

- To start a task: `context`. To find something: `query`. In code that is new to you: `map`.
- To read: `show` a name or `path:A-B`. To follow calls: `callers`, `callees`, `path`.
- Before you rename or remove: `usages`. It also finds exact text. To learn why code is so: `why`.
- After an edit: `impact` with `diff` and `tests` names the tests to run.
- `remember` decisions and pitfalls that the code does not tell, and find them with `memory_search`.
{_END}"""


def with_instructions(text: str) -> str:
    """Raises `ValueError`. Lines that are there already may have been edited, so they stay."""
    return text if _place(text) else text + "\n" * bool(text) + _LINES + "\n"


def without_instructions(text: str) -> str:
    """Raises `ValueError`."""
    if (place := _place(text)) is None:
        return text
    before, after = text[: place[0]], text[place[1] :].removeprefix("\n")
    return (before.removesuffix("\n") if before.endswith("\n\n") else before) + after


def _place(text: str) -> tuple[int, int] | None:
    begin, end = text.find(_BEGIN), text.find(_END)
    if begin == end:
        return None
    if not 0 <= begin < end:
        raise ValueError(f"{_BEGIN} and {_END} do not stand as a pair")
    return begin, end + len(_END)
