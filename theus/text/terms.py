"""Turn text into search terms: words split out of identifiers, stemmed and hashed.

Invariant: documents and queries go through the same functions, and a term's number depends on
its letters alone, so it is the same on every machine.
"""

import re
import threading
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

import snowballstemmer
from xxhash import xxh3_64_digest, xxh3_64_intdigest

TERM_BITS = 40
TERM_BYTES = 8
# No word's term: it follows those of each text in `packed_terms_of`.
END_OF_TEXT = (1 << 8 * TERM_BYTES) - 1

# Scripts written without spaces: Thai, kana, Han and Hangul.
_UNSPACED = "\u0e01-\u0e4e\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
_ASCII_TOKEN = re.compile(r"\w+", re.ASCII)
_WORD_PATTERN = r"[a-z]+|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z][a-z]+|[0-9]+"
_ASCII_WORD = re.compile(_WORD_PATTERN)
_ASCII_WORD_BYTES = re.compile(_WORD_PATTERN.encode())
_ASCII_WORD_OR_BREAK = re.compile(_WORD_PATTERN + r"|\n")
_ACCENTS = re.compile("[\u0300-\u036f]")
_BLANK_PUNCTUATION = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"_\n" else 32 for byte in range(256)
)
_BLANK_ALL_BUT_NUL = b"\0" + _BLANK_PUNCTUATION[1:]
_SEPARATORS = bytes(byte for byte in range(128) if not chr(byte).isalnum() and byte != ord("\n"))
_PADDING = bytes(TERM_BYTES - TERM_BITS // 8)
# The bytes of a digest that make a term, lowest first.
_TERM_PART = slice(TERM_BITS // 8 - 1, None, -1)
_LOWER_CASE = frozenset(b"abcdefghijklmnopqrstuvwxyz")
_LONGEST_IDENTIFIER = 80
_START_SIZES = range(5, 10)
_CACHE_SIZE = 400_000


class _PerThread(threading.local):
    def __init__(self) -> None:
        stemmer = snowballstemmer.stemmer("english")
        # Our own cache comes first.
        stemmer.maxCacheSize = 0
        self.stem: Callable[[str], str] = stemmer.stemWord


_thread = _PerThread()


def tokens(text: str) -> list[str]:
    """The identifiers, plain words and unspaced runs of `text`, without accents."""
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return _token().findall(text)


def is_unspaced(token: str) -> bool:
    return not token.isascii() and _unspaced().match(token) is not None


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


def spellings(names: Sequence[str]) -> list[str]:
    """The `words` of each name, with a space before each word and after the last."""
    if (lines := _ascii_lines(names)) is None:
        return [f" {' '.join(words(name))} " for name in names]
    spelled = f" {' '.join(_ASCII_WORD_OR_BREAK.findall(lines))} ".lower().split("\n")
    return [name if name != " " else "  " for name in spelled]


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


def packed_name_terms(names: Sequence[str]) -> bytes:
    """The `name_term` of each name, packed."""
    if (lines := _ascii_lines(names)) is None:
        return b"".join([pack(name_term(name)) for name in names])
    squashed = lines.encode().translate(None, _SEPARATORS).lower().split(b"\n")
    parts = [
        xxh3_64_digest(b"=" + (letters or name.encode()))[_TERM_PART]
        for letters, name in zip(squashed, names, strict=True)
    ]
    return _PADDING.join(parts) + _PADDING


def chunk_lines(text: str) -> list[bytes]:
    """Each line with its ASCII punctuation blanked, ready for `packed_terms`."""
    return text.encode("utf-8", "replace").translate(_BLANK_PUNCTUATION).split(b"\n")


def packed_terms(lines: list[bytes]) -> bytes:
    """The term of each word in `lines`, as little-endian 64-bit numbers."""
    return _terms_in(b" ".join(lines))


def packed_terms_of(texts: Sequence[str]) -> bytes:
    """The packed terms of each text, each followed by `END_OF_TEXT`."""
    joined = " \0 ".join([*texts, ""]).encode("utf-8", "replace")
    if joined.count(0) > len(texts):
        return packed_terms_of([text.replace("\0", " ") for text in texts])
    return _terms_in(joined.translate(_BLANK_ALL_BUT_NUL))


def prose_terms(text: str) -> bytes:
    """The packed terms of a note, with the starts of its longer words, then `END_OF_TEXT`."""
    starts = (start for word in set(words(text)) for start in starts_of(stem(word)))
    return b"".join(sorted({pack(start_term(start)) for start in starts})) + packed_terms_of([text])


def starts_of(word: str) -> list[str]:
    """The abbreviations that a word may have, such as `postgres` for `postgresql`."""
    return [word[:size] for size in _START_SIZES if size < len(word) and word.isalpha()]


def start_term(start: str) -> int:
    return _number(f"<{start}")


def forget_words() -> None:
    """Free what is kept to make terms quickly."""
    _chunks.clear()
    _words.clear()


def _terms_in(blanked: bytes) -> bytes:
    # Joining strings is much quicker than joining bytes, so the cache holds bytes as Latin-1.
    return "".join(map(_chunks.__getitem__, blanked.split())).encode("latin-1")


def pack(number: int) -> bytes:
    return number.to_bytes(TERM_BYTES, "little")


# These two take milliseconds to compile, and most questions need neither.
@cache
def _token() -> re.Pattern[str]:
    return re.compile(rf"[{_UNSPACED}]+|[^\W{_UNSPACED}]+")


@cache
def _unspaced() -> re.Pattern[str]:
    return re.compile(f"[{_UNSPACED}]")


def _number(text: str) -> int:
    return xxh3_64_intdigest(text.encode("utf-8", "replace")) >> (64 - TERM_BITS)


def _ascii_lines(names: Sequence[str]) -> str | None:
    """The names as one text, a line each, if they can be handled all at once in that form."""
    lines = "\n".join(names)
    return lines if lines.isascii() and lines.count("\n") == len(names) - 1 else None


def _word_term(word: bytes) -> str:
    # The stemmer changes only endings of ASCII letters.
    stemmed = _thread.stem(word.decode()).encode() if word[-1] in _LOWER_CASE else word
    return (xxh3_64_digest(stemmed)[_TERM_PART] + _PADDING).decode("latin-1")


class _WordTerms(dict[str, str]):
    def __missing__(self, word: str) -> str:
        packed = self[word] = _word_term(word.encode())
        return packed


class _ChunkTerms(dict[bytes, str]):
    def __missing__(self, chunk: bytes) -> str:
        is_short = len(chunk) <= _LONGEST_IDENTIFIER
        if not chunk.isascii():
            terms = _foreign_terms(chunk.decode())
        elif len(parts := _ASCII_WORD_BYTES.findall(chunk)) == 1:
            terms = _word_term(parts[0].lower())
        elif parts:
            terms = "".join(map(self.__getitem__, parts))
            if is_short:
                terms += _word_term(b"".join(parts).lower())
        else:
            terms = pack(END_OF_TEXT).decode("latin-1") if chunk == b"\0" else ""
        if len(self) + len(_words) > _CACHE_SIZE:
            forget_words()
        if is_short:
            self[chunk] = terms
        return terms


def _foreign_terms(text: str) -> str:
    is_one_case = text.isalpha() and (text.islower() or text.istitle())
    if is_one_case and unicodedata.is_normalized("NFKD", text) and not _unspaced().search(text):
        return _word_term(text.casefold().encode())
    return "".join(map(_token_terms, tokens(text)))


def _token_terms(token: str) -> str:
    if token.isascii():
        return _chunks[token.encode()]
    parts = split(token)
    packed = "".join(map(_words.__getitem__, parts))
    if len(token) > 1 and is_unspaced(token):
        # One character can be a whole word.
        return packed + "".join(map(_words.__getitem__, token))
    if len(parts) > 1 and len(token) <= _LONGEST_IDENTIFIER:
        return packed + _word_term("".join(parts).encode())
    return packed


_words = _WordTerms()
_chunks = _ChunkTerms()
