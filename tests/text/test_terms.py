import unicodedata

import pytest

from theus.text.terms import (
    chunk_lines,
    name_term,
    pack,
    packed_name_terms,
    packed_terms,
    spellings,
    term,
    words,
)


def terms_in(text):
    packed = packed_terms(chunk_lines(text))
    return {packed[at : at + 8] for at in range(0, len(packed), 8)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("render_template", "render template"),
        ("HTTPServerError", "http server error"),
        ("parseURLs", "parse urls"),
        ("sha256sum", "sha 256 sum"),
        ("Shelf::restock()", "shelf restock"),
        ("größeÄndern", "grosse andern"),
        ("получитьДанные", "получить данные"),
        ("ＦｕｌｌWidth", "full width"),
        ("计算运费fee", "计算 算运 运费 fee"),
        ("-> ... __", ""),
    ],
)
def test_text_splits_into_words(text, expected):
    assert words(text) == expected.split()


def test_inflections_share_a_term():
    assert term("signed") == term("signing") != term("signal")


def test_an_identifier_is_kept_whole_as_well_as_split():
    assert terms_in("x.maxAge") == {pack(term(word)) for word in ("x", "max", "age", "maxage")}


def test_one_chinese_character_is_a_term():
    assert pack(term("猫")) in terms_in("给猫喂食")


def test_composed_and_decomposed_accents_agree():
    assert terms_in(unicodedata.normalize("NFD", "café")) == terms_in("café") == terms_in("cafe")


def test_line_endings_change_no_term():
    assert terms_in("one\r\ntwo\r\n") == terms_in("one\ntwo\n")


def test_a_name_is_the_same_in_any_style_but_is_not_stemmed():
    assert name_term("MaxAge") == name_term("max_age") == name_term("max-age")
    assert name_term("session") not in (name_term("sessions"), term("session"))
    assert name_term("<|>") != name_term("<$>")


@pytest.mark.parametrize("odd", ["", "__", "<|>", "a b.C", "two\nlines", "größe"])
def test_names_give_the_same_together_as_alone(odd):
    names = [odd, "parseURLs", odd, "sha256_sum", odd]
    assert packed_name_terms(names) == b"".join(pack(name_term(name)) for name in names)
    assert spellings(names) == [f" {' '.join(words(name))} " for name in names]


@pytest.mark.parametrize("word", ["signing", "данные", "данныеing", "yesя", "256", "y"])
def test_a_text_and_a_question_agree_on_a_word(word):
    assert terms_in(word) == {pack(term(word))}
