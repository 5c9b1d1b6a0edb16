"""Turn bytes into text, whatever encoding they were saved in.

Invariant: decoding never fails, gives valid Unicode and depends on the bytes alone. The order of
evidence is a BOM, the zero bytes of UTF-16 and UTF-32, valid UTF-8, a declaration, then a guess.
"""

import codecs
import re
from contextlib import suppress

_BOMS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 8192
_DECLARATION = re.compile(rb"(?:coding|charset)[ \t]*[:= ][ \t]*[\"']?([\w.-]{2,30})", re.I)
# Python also has codecs such as `unicode_escape` and `zlib`, which a file must not choose.
_DECLARABLE = ("cp", "iso8859", "koi8", "mac-", "euc", "gb", "big5", "shift_jis", "tis", "johab")
# Files that declare these are mostly saved in the wider Windows form.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
}
_CONTROL_BYTES = bytes([*range(7), *range(14, 26), *range(28, 32)])
_CONTROLS = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f\ufffd]")
_MAGIC = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF89a", b"PK\x03\x04", b"\x7fELF", b"\x1f\x8b")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def decode(data: bytes) -> str:
    """The text, without a BOM and with its newlines as they are."""
    if b"\0" not in data:
        # Nearly every file ends here, decoded once. No other encoding's BOM is valid UTF-8.
        with suppress(UnicodeDecodeError):
            return data.decode().lstrip("\ufeff")
    encoding = detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding.startswith("utf-8"):
            text = _STRAY_BYTE.sub(_as_western, data.decode(encoding, "surrogateescape"))
        else:
            text = data.decode(encoding, "replace")
    return text.lstrip("\ufeff")


def detect_encoding(data: bytes) -> str:
    """The name of the Python codec that reads `data`."""
    if marked := _marked_encoding(data):
        return marked
    if data.isascii():
        return "utf-8"
    try:
        data.decode()
    except UnicodeDecodeError:
        return _declared_encoding(data) or _undeclared_encoding(data)
    return "utf-8"


def is_binary(data: bytes) -> bool:
    """Whether `data` is text in no encoding. A few control characters in text are allowed."""
    sample = data[:_SAMPLE]
    if sample.startswith(_MAGIC):
        return True
    controls = len(sample) - len(sample.translate(None, _CONTROL_BYTES))
    if not controls:
        return False
    if encoding := _marked_encoding(sample):
        return not _is_clean(sample.decode(encoding, "replace"))
    if b"\0\0" in sample:
        return True
    if b"\0" in sample and sample.decode(errors="replace").count("\ufffd") > 1:
        return True
    return controls > len(sample) / 25


def _marked_encoding(data: bytes) -> str:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return encoding
    sample = data[:_SAMPLE]
    if b"\0" not in sample:
        return ""
    best, most = "", 0
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        try:
            text = codecs.getincrementaldecoder(encoding)().decode(sample)
        except UnicodeDecodeError:
            continue
        plain = len(text.encode("ascii", "ignore"))
        if plain > max(most, len(text) / 10) and _is_clean(text):
            best, most = encoding, plain
    return best


def _is_clean(text: str) -> bool:
    # A sample may end in the middle of a character.
    return len(_CONTROLS.findall(text.removesuffix("\ufffd"))) <= len(text) / 100


def _declared_encoding(data: bytes) -> str:
    for found in _DECLARATION.finditer(data, 0, 1024):
        try:
            name = codecs.lookup(found[1].decode()).name
            name = _SUPERSETS.get(name, name)
            if name.startswith(_DECLARABLE) and found[0].decode(name) == found[0].decode():
                data.decode(name)
                return name
        except (LookupError, UnicodeDecodeError):
            continue
    return ""


def _undeclared_encoding(data: bytes) -> str:
    text = data.decode(errors="surrogateescape")
    strays = len(_STRAY_BYTE.findall(text))
    if len(text) - len(text.encode("ascii", "ignore")) - strays >= 2 * strays:
        return "utf-8"
    from theus.text.legacy_encodings import likeliest_encoding

    return likeliest_encoding(data)


def _as_western(stray: re.Match[str]) -> str:
    return stray[0].encode(errors="surrogateescape").decode("cp1252", "replace")
