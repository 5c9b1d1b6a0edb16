"""`go.mod` and `go.work`, which share one grammar."""

from collections.abc import Iterator

from theus.languages.spec import Dependency


def directives(text: str, verb: str) -> Iterator[tuple[list[str], int]]:
    """The words and the line of each directive with this verb, in a block or alone."""
    block = ""
    for number, line in enumerate(text.split("\n"), 1):
        spaced = line.partition("//")[0].replace("(", " ( ").replace(")", " ) ")
        words = [word.strip('"`') for word in spaced.split()]
        if words[-1:] == ["("]:
            block = words[0]
        elif words == [")"]:
            block = ""
        elif words and (block or words[0]) == verb and (given := words if block else words[1:]):
            yield given, number


def read_go_mod(text: str) -> list[Dependency]:
    lines = text.split("\n")
    return [
        Dependency(f"go/{words[0]}", number)
        for words, number in directives(text, "require")
        if "// indirect" not in lines[number - 1] and words[0] not in ("", "(")
    ]
