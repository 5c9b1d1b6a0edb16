import pytest

from theus.text.tokens import estimate_tokens

# The larger of the cl100k_base and o200k_base counts, by gpt-tokenizer, and the text.
SAMPLES = {
    "python": (
        46,
        "def total(self, rate: float = 0.2) -> Decimal:\n"
        '    """Sum the lines, with tax."""\n'
        "    return sum(line.price * line.count for line in self._lines) * (1 +"
        " rate)\n",
    ),
    "typescript": (
        36,
        "export const useCart = <T extends Item>(id: string): Cart<T> | null =>"
        " {\n"
        "  return carts.get(`cart:${id}`)?.items ?? null;\n"
        "};\n",
    ),
    "go": (
        40,
        "func (s *Server) Close(ctx context.Context) error {\n"
        "\tif err := s.db.Ping(ctx); err != nil {\n"
        '\t\treturn fmt.Errorf("ping: %w", err)\n'
        "\t}\n",
    ),
    "c": (
        36,
        "static int buf_cpy(struct ringbuf *rb, const uint8_t *src, size_t n) {"
        "\n"
        "  if (n > RB_MAXLEN) return -EINVAL;\n",
    ),
    "prose": (
        23,
        "The index is refreshed before each question, so that an answer never d"
        "escribes code that has since been changed or removed.\n",
    ),
    "german": (
        24,
        "Die Sitzung wird bei jeder Anfrage überprüft und anschließend verschlü"
        "sselt gespeichert.\n",
    ),
    "russian": (26, "Индекс обновляется перед каждым запросом, поэтому ответ всегда точен.\n"),
    "chinese": (22, "每次查询之前都会刷新索引，因此答案不会过期。\n"),
    "japanese": (33, "質問のたびに索引を更新するので、答えが古くなることはありません。\n"),
    "korean": (29, "질문할 때마다 색인을 갱신하므로 답이 오래되지 않습니다.\n"),
    "hex": (40, "4bf5122f344554c53bde2ebb8cd2b7e3d1600ad631c385a5d7cce23c7785459a\n"),
    "base64": (
        65,
        "28G0yQD/5I1XW12lxjgEASX2XbD+PiRJS3bqmGRX2YYIT+0IuXivTX0ZanRGqGtYAJ5ja2"
        "EdsWIRtlqarf8pxQ==\n",
    ),
    "numbers": (33, "[0.25, -13.5, 1024, 7, 3.14159, 65535, 1e-9]\n"),
    "emoji": (13, "🧪🦀🛒🧵\n"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_the_estimate_is_above_the_real_count_but_near_it(name):
    real, text = SAMPLES[name]
    # One weight covers all the languages of a script, so its cheapest is estimated high.
    assert real <= estimate_tokens(text) <= (1.5 if text.isascii() else 2) * real


def test_the_estimate_is_additive_over_lines():
    texts = [text for _, text in SAMPLES.values()] + ["", "\n", "  \n", "no line end"]
    assert estimate_tokens("".join(texts)) == sum(map(estimate_tokens, texts))
    assert estimate_tokens("") == 0


def test_rare_characters_cost_more_than_common_ones():
    # The tokenizers take at most two tokens for the first pair, and at least four for the second.
    assert estimate_tokens("一三" * 50) < 110
    assert estimate_tokens("魑魅" * 50) >= 200
