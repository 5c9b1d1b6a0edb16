"""Turn bytes into text, whatever encoding they were saved in.

Invariant: decoding never fails, gives valid Unicode and depends on the bytes alone.
"""

# Only what people save text in. UTF-7, HZ and ISO 2022 would claim some plain ASCII.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *(f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")),
    *(f"cp{page}" for page in (866, 874, 932, 949, *range(1250, 1259))),
    *(f"iso8859-{part}" for part in (2, 5, 7, 15)),
    *("koi8-r", "koi8-u", "gb18030", "big5", "euc_jp"),
)


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, without a BOM and with its newlines as they are."""
    return data.decode(encoding or detect_encoding(data) or "utf-8", "replace").lstrip("\ufeff")


def detect_encoding(data: bytes) -> str | None:
    """The name of the Python codec that reads `data`, or None if it is binary."""
    # Its models take as long to load as a query takes.
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    # As for git, control characters such as a terminal's escapes do not make a file binary.
    if found["mime_type"] == "application/octet-stream" and b"\0" not in data:
        return "utf-8"
    return found["encoding"]
