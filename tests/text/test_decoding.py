import random
from encodings.aliases import aliases

import pytest

from theus.text.decoding import decode, detect_encoding

WIDE = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", *WIDE])
@pytest.mark.parametrize(
    "text", ["x = 1\n", "# 计算一个订单的总价格 🙂\r\nf()\n", "é = 1\n" * 3000], ids=len
)
def test_unicode_with_and_without_a_bom(encoding, text):
    assert decode(text.encode(encoding)) == text
    assert detect_encoding(text.encode(encoding))


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("cp1252", "café"),
        ("cp1252", "Größe des Zählers – “geprüft” für 5 €"),
        ("cp1252", "número de años, configuração, où ça ?"),
        ("cp1252", "© 2020 Åsa Søren, don’t"),
        ("cp1250", "Příliš žluťoučký kůň"),
        ("cp1250", "oblicz wartość zamówienia, błąd"),
        ("iso8859-2", "oblicz wartość zamówienia, błąd"),
        ("cp1254", "sipariş toplamını hesaplar, değer"),
        ("cp1251", "Вычисляет сумму заказа"),
        ("cp1251", "привет мир"),
        ("koi8-r", "Вычисляет сумму заказа"),
        ("cp866", "Вычисляет сумму заказа"),
        ("cp1253", "Υπολογίζει το σύνολο της παραγγελίας"),
        ("cp1255", "מחשב את סכום ההזמנה"),
        ("cp1256", "حساب مجموع الطلب"),
        ("gbk", "计算订单的总价"),
        ("gbk", "库存管理"),
        ("big5", "計算訂單的總價"),
        ("shift_jis", "注文の合計を表示する"),
        ("shift_jis", "在庫管理"),
        ("euc_jp", "注文の合計を表示する"),
        ("euc_kr", "주문 합계를 계산합니다"),
    ],
)
def test_undeclared_legacy_encodings(encoding, comment):
    text = f"# {comment}\ndef total(): ...\n"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("iso8859-5", "#!/bin/sh\n# -*- coding: iso-8859-5 -*-\n# я"),
        ("iso8859-15", '<?xml version="1.0" encoding="ISO-8859-15"?><a>€</a>'),
        ("cp1251", '<meta charset="windows-1251">я'),
        ("koi8-r", '@charset "koi8-r"; /* я */'),
        ("cp1252", "# coding: latin-1\n# “a”"),
        ("utf-8", "# coding: latin-1\n# saved again as UTF-8: é"),
    ],
)
def test_declared_encodings(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "é",
        "x = 1\n" * 100_000 + "é",
        "a +AGEAYgBj- b",
        "~{<:Ky2;S{#,~}",
        "\x1b$B$3$s\x1b(B",
        "echo '\x1b[31mred\x1b[0m'\n",
        "BM = 1\n",
    ],
    ids=len,
)
def test_unicode_that_looks_like_something_else(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["s = '\\u00e9 ~ 5% +AGE-'", "s = 'é 计算'"])
def test_no_declaration_spoils_utf8(text):
    for name in {*aliases.values(), "nonsense", "unicode_escape"}:
        for declared in f"# coding: {name}\n{text}", f'<meta charset="{name}">{text}':
            assert decode(declared.encode()) == declared


def test_any_bytes_give_valid_unicode():
    rng = random.Random(0)
    for _ in range(300):
        start = rng.choice(
            [b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"a\0b\0", b"\xff\xfe\0\0"]
        )
        text = decode(start + rng.randbytes(rng.randint(0, 40)))
        assert text.encode().decode() == text
