"""The standard streams.

Invariant: standard output holds the result alone, as UTF-8 whatever the locale unless it is a
terminal. Everything else goes to standard error. Nothing unsafe is printed to either.
"""

import codecs
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from theus.config.limits import MAX_INPUT_BYTES, read_input, too_large
from theus.errors import TheusError
from theus.text.terminal import printable, printable_json, printable_line

SEND_LESS = "Send the part that matters, as with `tail -n 1000`."


def prepare() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # Python has None for a stream that was closed before it started.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 - lives as long as we do
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")


def write(text: str) -> None:
    sys.stdout.write(printable(text))
    sys.stdout.flush()


def write_lines(lines: Iterable[str]) -> None:
    write("".join(f"{printable_line(line)}\n" for line in lines))


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """The rows as lines whose cells stand under each other."""
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width
        ).rstrip()
        for row in rows
    ]


def write_json(data: object) -> None:
    """One line. `data` may hold records."""
    import msgspec

    # Unlike msgspec, json takes the surrogates that stand for a path's undecodable bytes.
    document = json.dumps(msgspec.to_builtins(data), ensure_ascii=False, separators=(",", ":"))
    sys.stdout.write(printable_json(document) + "\n")
    sys.stdout.flush()


def write_result(format_name: str, data: object, lines: Iterable[str]) -> None:
    """`data` for `--format json`, else `lines`."""
    if format_name == "json":
        write_json(data)
    else:
        write_lines(lines)


def tell(message: str) -> None:
    # A closed standard error must not cost the result or change the exit code.
    try:
        print(printable(message), file=sys.stderr, flush=True)
    except OSError:
        _point_nowhere(sys.stderr.fileno())


def tell_all(notices: Iterable[str]) -> None:
    for notice in notices:
        tell(printable_line(notice))


def abandon_output() -> None:
    """If standard output takes no more, keep Python from failing on it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        _point_nowhere(sys.stdout.fileno())


def read_text(words: Iterable[str]) -> str:
    """The TEXT argument, or standard input if it is `-`."""
    return read_verbatim(words).strip()


def read_verbatim(words: Iterable[str]) -> str:
    from theus.text.decoding import decode

    text = " ".join(words)
    if text == "-":
        return decode(read_input(sys.stdin.buffer, "Standard input", SEND_LESS))
    try:
        text.encode()
    except UnicodeEncodeError:
        # The locale could not decode the argument.
        return decode(os.fsencode(text))
    return text


def read_lines() -> Iterator[str]:
    """Standard input, each line as soon as it is whole. PowerShell may send UTF-16."""
    source = sys.stdin.buffer
    start = source.peek(2)[:2] if isinstance(source, io.BufferedReader) else b""
    is_wide = start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    lines = io.TextIOWrapper(source, "utf-16" if is_wide else "utf-8-sig", "surrogateescape")
    try:
        while line := lines.readline(MAX_INPUT_BYTES + 1):
            if len(line) > MAX_INPUT_BYTES:
                raise too_large("A line of standard input", SEND_LESS)
            yield line
    except UnicodeError:
        raise TheusError("Standard input is not valid UTF-16. Save it as UTF-8.") from None


def _point_nowhere(descriptor: int) -> None:
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), descriptor)
