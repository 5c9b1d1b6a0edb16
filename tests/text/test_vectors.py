import numpy as np
from xxhash import xxh3_64_hexdigest

from theus.text.vectors import DIM, MODEL, SCALE, embed


def cosine(one, other):
    first, second = embed([one, other]).astype(int)
    return first @ second / SCALE**2


def test_names_spelled_alike_lie_close():
    assert cosine("render_template", "RenderTemplate") > 0.95
    assert cosine("render_template", "rendr_templat") > 0.6
    assert cosine("render_template", "open_session") < 0.3


def test_a_vector_depends_on_its_name_alone():
    names = ["a", "", "+", "计算运费", "x" * 5000, *(f"name_{number}" for number in range(5000))]
    together = embed(names)
    assert together.shape == (len(names), DIM)
    for at in (0, 1, 2, 3, 4, 4096, 5004):
        assert np.array_equal(together[at], embed([names[at]])[0])


def test_the_model_name_stands_for_these_exact_bytes():
    digest = xxh3_64_hexdigest(embed(["render_template", "größe", "运费"]).tobytes())
    assert (MODEL, digest) == ("theus-char-ngrams-1", "b74ef1c49470e983")
