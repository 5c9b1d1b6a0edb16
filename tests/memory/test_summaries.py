import random

import pytest

from theus.memory.sessions.records import Turn
from theus.memory.sessions.spoken_secrets import masked
from theus.memory.sessions.summaries import relevant_sentences, summarise, topic_of
from theus.text.tokens import estimate_tokens

DECISION = "We decided to store prices as integer cents."
TALK = [
    Turn("user", "Hi there!"),
    Turn("assistant", "Hello! Happy to help."),
    Turn("user", f"{DECISION} Why is the invoice total off by one?"),
    Turn(
        "assistant", "Let me look around.\n```\nx = 1\n```\nI fixed the rounding in `Cart.total`."
    ),
    Turn("user", "Thanks!"),
]


def long_talk(length: int) -> list[Turn]:
    filler = (
        Turn(("user", "assistant")[n % 2], f"Step {n} touches handler_{n}. The store looks fine.")
        for n in range(length)
    )
    return [*TALK, *filler]


def test_a_summary_keeps_decision_question_and_outcome_in_order():
    assert summarise(TALK, 48) == (
        f"User: {DECISION} Why is the invoice total off by one? "
        "Assistant: I fixed the rounding in `Cart.total`."
    )


def test_an_early_decision_outlasts_two_thousand_turns_and_nothing_repeats():
    summary = summarise(long_talk(2000), 200)
    assert DECISION in summary
    assert summary.count("The store looks fine") <= 1


def test_any_turns_give_one_line_within_the_tokens():
    chance = random.Random(7)
    parts = [
        "word ",
        "数据库迁移",
        "。",
        "\n",
        "```",
        "<!--",
        "-->",
        "# ",
        "\x1b[31m",
        "\ud800",
        "? ",
    ]
    for _ in range(300):
        turns = [
            Turn(chance.choice(["user", "# a\nb"]), "".join(chance.choices(parts, k=size)))
            for size in chance.choices([0, 1, 5, 200], k=3)
        ]
        tokens = chance.randint(4, 120)
        summary = summarise(turns, tokens)
        assert 0 < estimate_tokens(summary) <= tokens
        assert not any(mark in summary for mark in ("\n", "<!--", "-->", "\x1b", "\ud800"))
        assert estimate_tokens(relevant_sentences(turns, "word 迁移", tokens)) <= tokens


def test_no_turns_or_no_room_give_nothing():
    assert summarise([], 100) == summarise(TALK, 0) == topic_of([]) == ""


def test_relevant_sentences_go_by_stems_and_rare_terms():
    assert relevant_sentences(long_talk(50), "how is a price stored?", 15) == f"User: {DECISION}"
    assert relevant_sentences(TALK, "what is the weather?", 100) == ""


def test_relevant_sentences_are_found_without_spaces():
    turns = [Turn("user", "我们决定使用数据库迁移。今天天气很好。")]
    assert relevant_sentences(turns, "数据库", 100) == "User: 我们决定使用数据库迁移。"


def test_the_topic_skips_greetings_and_is_short():
    assert topic_of(TALK) == DECISION
    assert len(topic_of([Turn("user", "parser " * 500)])) <= 73


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("the password is hunter2", "hunter2"),
        ("The password for the staging db is swordfish.", "swordfish"),
        ("the password is sunshining", "sunshining"),
        ("the password is 'correct horse. battery'", "battery"),
        ("my passphrase is correct horse battery staple", "staple"),
        ("my token is a8f3k2m9x1", "a8f3k2m9x1"),
        ("my api key: `zq81-bb72-0c`", "zq81"),
        ("I changed the password to Tr0ub4dor&3", "Tr0ub4dor"),
        ("use hunter2 as the password", "hunter2"),
        ("login with admin/s3cret", "s3cret"),
        ("DB_PASSWORD=hunter2 make run", "hunter2"),
        ("connect to postgres://app:hunter2@db/shop", "hunter2"),
        ("数据库密码是hunter2。", "hunter2"),
        ("my token is " + "x7" * 400, "x7"),
    ],
)
def test_secrets_reach_no_output(text, secret):
    turns = [Turn("user", text)]
    for output in (summarise(turns, 900), relevant_sentences(turns, text, 900), topic_of(turns)):
        assert "REDACTED" in output
        assert secret not in output


@pytest.mark.parametrize(
    "text",
    [
        "The password is hashed with bcrypt.",
        "Passwords are stored in Vault.",
        "The next token is a comma, and the key is user_id.",
        "The token is expired.",
        "Pass it to render_page, then pin Django to 4.2.1.",
        "The tests pass: nothing else changed.",
        "The cache key is sha256.",
    ],
)
def test_talk_about_secrets_stays(text):
    assert masked(text) == text
