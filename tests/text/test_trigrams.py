import random

from theus.text.secret_names import HINTS
from theus.text.secret_shapes import GATES
from theus.text.trigrams import TrigramFilter, fold

LITERALS = [*GATES, *HINTS]


def test_a_literal_passes_wherever_it_stands_and_in_any_case():
    rng, trigrams = random.Random(0), TrigramFilter(LITERALS)
    for literal in LITERALS:
        for before in range(5):
            for after in range(5):
                left, right = ("".join(rng.choices("aZ_é\n猫", k=k)) for k in (before, after))
                assert literal in trigrams.passed(fold(left + literal.swapcase() + right))


def test_plain_and_short_texts_pass_nothing():
    for text in "", "a", "ke", "def total(cart): return sum(cart)":
        assert TrigramFilter(LITERALS).passed(fold(text)) == []
