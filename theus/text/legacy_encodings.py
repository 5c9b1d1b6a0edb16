"""Guess the legacy encoding of text that declares none.

Invariant: each candidate is scored by how much its words look like a language written in it, on
one scale of about a point a byte. A tie goes to the earlier candidate, so Western is the default.
"""

import re
from collections.abc import Callable
from functools import partial

_SAMPLED_LINES = 60
_WORD = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
_PUNCTUATION = "\xa0‘’“”„–—…«»©®™°€£§·•×±¿¡µ№"
_WIDE_PUNCTUATION = "\u3000、。，：；！？（）「」『』【】《》“”‘’・…～"


def likeliest_encoding(data: bytes) -> str:
    lines = [line for line in data.splitlines() if not line.isascii()]
    sample = b"\n".join(lines[:_SAMPLED_LINES])[:8192]

    def score(encoding: str) -> float:
        words = _WORD.findall(sample.decode(encoding, "replace"))
        total = sum(_CANDIDATES[encoding](word) for word in words if not word.isascii())
        return total - 3 * sum(word.count("\ufffd") for word in words)

    return max(_CANDIDATES, key=score)


def _latin(letters: str, word: str) -> float:
    """Accented letters stand among plain ones."""
    word = word.strip(_PUNCTUATION) or word
    marked = [char for char in word if not char.isascii()]
    if len(marked) > 2 and len(marked) > 0.7 * len(word):
        return 0
    weight = 1.2 if _has_usual_case(word) else 0.2
    return sum(weight if c.lower() in letters else 1 if c in _PUNCTUATION else -0.5 for c in marked)


def _western(word: str) -> float:
    marks = len(word) - len(word.strip(_PUNCTUATION))
    return _latin("àáâãäåæçèéêëìíîïñòóôõöøùúûüßœ", word) + (marks if marks < len(word) else 0)


def _alphabet(common: str, rare: str, word: str) -> float:
    """Words are wholly in the script, and mostly of its common letters."""
    word = word.strip(_PUNCTUATION)
    if len(word) < 2 or any(char.isascii() for char in word):
        return 0
    total = sum(1.2 if char in common else 0.5 if char in rare else -1 for char in word.lower())
    if word.isupper():
        return total * 0.6
    return total if _has_usual_case(word) else min(total, 0)


def _has_usual_case(word: str) -> bool:
    return word.isupper() or word[1:] == word[1:].lower() or word[0].isascii()


def _wide(encoding: str, everyday: tuple[bytes, bytes], common: str, word: str) -> float:
    """Each standard keeps its everyday characters in one range of codes."""
    total = 0.0
    marked = [char for char in word if not char.isascii()]
    for char in marked:
        if char in common or char in _WIDE_PUNCTUATION:
            total += 3
        elif everyday[0] <= char.encode(encoding, "replace") <= everyday[1]:
            total += 2
    # An accented letter and its neighbour often make one valid character inside a Latin word.
    return total / 4 if len(marked) == 1 and len(word) > 1 else total


_KANA = "".join(map(chr, range(0x3041, 0x30FD)))
_JAPANESE = _KANA + "日本語数値文字列設定処理取得計算関場合"
_SIMPLIFIED = "的一是不了在有个这中为上们到时要用以可数据文件回取置户理计算函量类名值输出入返"
_TRADITIONAL = "的一是不了在有個這中為上們到時要用以可數回取戶理計算函量類名值輸出入資料檔設定"
_KOREAN = "이다는의에을를하가고지한로서기사자리수용합니정일시대으인값계산파데터함환반"
_CYRILLIC = partial(_alphabet, "оеаинтсрвлкмдпуяыь", "гзбчйхжшюцщэфъёіїєґў")
_CANDIDATES: dict[str, Callable[[str], float]] = {
    "cp1252": _western,
    "cp1250": partial(_latin, "áäâăąćčçďéěęíîłľńňóôöőřśšşťţúůüűýźżž"),
    "iso8859-2": partial(_latin, "áäâăąćčçďéěęíîłľńňóôöőřśšşťţúůüűýźżž"),
    "cp1254": partial(_latin, "âçğıi̇öşü"),
    "cp1251": _CYRILLIC,
    "koi8-r": _CYRILLIC,
    "cp866": _CYRILLIC,
    "cp1253": partial(_alphabet, "αοιετνσςηυρπκμλάέίόή", "βγδζθξφχψωύώϊϋ"),
    "cp1255": partial(_alphabet, "יוהלארתבמשנםע", "גדזחטךכןסףפץצק"),
    "cp1256": partial(_alphabet, "اليمونرتبةعدس", "ءآأؤإئثجحخذزشصضطظغفقكهىپچژگک"),
    "gb18030": partial(_wide, "gb2312", (b"\xb0\xa1", b"\xd7\xf9"), _SIMPLIFIED),
    "cp932": partial(_wide, "cp932", (b"\x88\x9f", b"\x98\x72"), _JAPANESE),
    "euc_jp": partial(_wide, "euc_jp", (b"\xb0\xa1", b"\xcf\xd3"), _JAPANESE),
    "cp949": partial(_wide, "cp949", (b"\xb0\xa1", b"\xc8\xfe"), _KOREAN),
    "cp950": partial(_wide, "cp950", (b"\xa4\x40", b"\xc6\x7e"), _TRADITIONAL),
}
