"""Turn text into search terms: words split out of identifiers, stemmed and hashed.

Invariant: documents and queries go through the same functions, and a term's number depends on
its letters alone, so it is the same on every machine.
"""

import re
import threading
import unicodedata
from collections.abc import Callable

import Stemmer
from xxhash import xxh3_64_intdigest

TERM_BITS = 40
TERM_BYTES = 8

# Scripts written without spaces: Thai, kana, Han and Hangul.
_UNSPACED = "\u0e01-\u0e4e\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
_TOKEN = re.compile(rf"[{_UNSPACED}]+|[^\W{_UNSPACED}]+")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]")
_ASCII_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_BLANK_PUNCTUATION = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"_\n" else 32 for byte in range(256)
)
_LONGEST_IDENTIFIER = 80
_CACHE_SIZE = 300_000


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.stem: Callable[[str], str] = Stemmer.Stemmer("english", 0).stemWord


_thread = _PerThread()


def tokens(text: str) -> list[str]:
    """The identifiers, plain words and unspaced runs of `text`, without accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return _TOKEN.findall(text)


def is_unspaced(token: str) -> bool:
    return not token.isascii() and _UNSPACED_RUN.match(token) is not None


def split(token: str) -> list[str]:
    """The lower-case words of one token. An unspaced run gives its pairs of characters."""
    if token.isascii():
        found: list[str] = _ASCII_WORD.findall(token)
        return found if token.islower() else " ".join(found).lower().split()
    if is_unspaced(token):
        return [token[at : at + 2] for at in range(max(1, len(token) - 1))]
    if token.isalpha() and (token.islower() or token.istitle()):
        return [token.casefold()]
    spaced = "".join(
        f" {letter}" if letter.isupper() and before.islower() else letter
        for before, letter in zip(f" {token}", token, strict=False)
    )
    return spaced.replace("_", " ").casefold().split()


def words(text: str) -> list[str]:
    if text.isascii():
        return split(text)
    return [word for token in tokens(text) for word in split(token)]


def squash(name: str) -> str:
    """A name without case or separators, so that `MaxAge` and `max_age` are one."""
    if name.isascii() and name.isidentifier():
        return name.replace("_", "").lower() or name
    return "".join(tokens(name)).replace("_", "").casefold() or name


def stem(word: str) -> str:
    return _thread.stem(word)


def term(word: str) -> int:
    """The number of a lower-case word, shared by its inflections."""
    return _number(_thread.stem(word))


def name_term(name: str) -> int:
    """The number under which nodes that are called `name` are listed."""
    return _number(f"={squash(name)}")


def chunk_lines(text: str) -> list[bytes]:
    """Each line with its ASCII punctuation blanked, ready for `packed_terms`."""
    return text.encode("utf-8", "replace").translate(_BLANK_PUNCTUATION).split(b"\n")


def packed_terms(lines: list[bytes]) -> bytes:
    """The term of each word in `lines`, as little-endian 64-bit numbers."""
    return b"".join(map(_chunks.__getitem__, b" ".join(lines).split()))


def packed_terms_of(text: str) -> bytes:
    blanked = text.encode("utf-8", "replace").translate(_BLANK_PUNCTUATION)
    return b"".join(map(_chunks.__getitem__, blanked.split()))


def pack(number: int) -> bytes:
    return number.to_bytes(TERM_BYTES, "little")


def _number(text: str) -> int:
    return xxh3_64_intdigest(text.encode("utf-8", "replace")) >> (64 - TERM_BITS)


class _WordTerms(dict[str, bytes]):
    def __missing__(self, word: str) -> bytes:
        if len(self) > _CACHE_SIZE:
            self.clear()
        packed = self[word] = term(word).to_bytes(TERM_BYTES, "little")
        return packed


class _ChunkTerms(dict[bytes, bytes]):
    def __missing__(self, chunk: bytes) -> bytes:
        text = chunk.decode()
        if text.isalpha() and (text.islower() or text.istitle()) and _is_one_word(text):
            packed = term(text.casefold()).to_bytes(TERM_BYTES, "little")
        else:
            packed = b"".join(map(_words.__getitem__, _words_of(text)))
        if len(self) > _CACHE_SIZE:
            self.clear()
        if len(chunk) <= _LONGEST_IDENTIFIER:
            self[chunk] = packed
        return packed


def _is_one_word(letters: str) -> bool:
    """Whether letters that are all of one case after the first need no splitting or cleaning."""
    if letters.isascii():
        return True
    return unicodedata.is_normalized("NFKD", letters) and not _UNSPACED_RUN.search(letters)


def _words_of(text: str) -> list[str]:
    found: list[str] = []
    for token in [text] if text.isascii() else tokens(text):
        parts = split(token)
        found += parts
        if len(token) > 1 and is_unspaced(token):
            # One character can be a whole word.
            found += token
        elif len(parts) > 1 and len(token) <= _LONGEST_IDENTIFIER:
            found.append("".join(parts))
    return found


_words = _WordTerms()
_chunks = _ChunkTerms()
