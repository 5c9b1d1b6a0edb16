import random

import pytest

from theus.text.decoding import decode, detect_encoding, is_binary

WIDE = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", *WIDE])
@pytest.mark.parametrize(
    "text", ["x = 1\n", "# 计算一个订单的总价格 🙂\r\nf()\n", "é = 1\n" * 3000], ids=len
)
def test_unicode_with_and_without_a_bom(encoding, text):
    assert decode(text.encode(encoding)) == text
    assert not is_binary(text.encode(encoding))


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
    assert detect_encoding(text.encode(encoding)) == encoding
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("name", ["utf-8", "nonsense", "zlib", "unicode_escape", "utf-16", "cp037"])
def test_a_false_declaration_is_passed_over(name):
    text = f"# coding: {name}\ns = 'café \\ud800'\n"
    assert decode(text.encode("cp1252")) == text


def test_one_stray_byte_does_not_spoil_utf8():
    assert decode("# 计算 größe\n".encode() + b"# caf\xe9\n") == "# 计算 größe\n# café\n"


def test_any_bytes_give_valid_unicode():
    rng = random.Random(0)
    for _ in range(300):
        start = rng.choice(
            [b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"a\0b\0", b"\xff\xfe\0\0"]
        )
        text = decode(start + rng.randbytes(rng.randint(0, 40)))
        assert text.encode().decode() == text
