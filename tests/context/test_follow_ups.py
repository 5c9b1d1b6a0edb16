import pytest

from theus import History, Project, Turn
from theus.context.follow_ups import topic_before

TOPIC = "how is the shipping fee computed?"
ANSWER = "It is in `shipping_fee()`, which reads `RATES`."
HISTORY = History("s", "", "", [], [Turn("user", TOPIC), Turn("assistant", ANSWER)], [])


@pytest.mark.parametrize(
    "text",
    ["and where is that tested?", "who calls it?", "why?", "What about refunds?", "fix that"],
)
def test_a_follow_up_keeps_the_topic_and_the_names_of_the_answer(text):
    assert topic_before(text, HISTORY) == f"{TOPIC} `shipping_fee` `RATES`"


@pytest.mark.parametrize(
    "text",
    [
        "rate limiting",
        "find the function that parses dates",
        "and how are user passwords hashed?",
        "Login fails when the password has a colon in it and the proxy strips the header first",
    ],
)
def test_a_question_with_a_topic_of_its_own_stands_alone(text):
    assert topic_before(text, HISTORY) == ""


def test_a_package_for_a_follow_up_holds_the_tests_of_the_topic(repo):
    for name in ("shipping_fee", "login", "refund", "invoice"):
        repo.write(
            {
                f"{name}.py": f"def {name}(order):\n    return order\n",
                f"tests/test_{name}.py": f"from {name} import *\n\ndef test_it():\n    {name}(1)\n",
            }
        )
    project = Project(repo.root)
    project.add_turns([Turn("user", TOPIC), Turn("assistant", "By weight.")])
    project.add_turns([Turn("user", "who calls it?"), Turn("user", "and where is that tested?")])
    for text in ("", "and where is that tested?"):
        results = project.context(text, session=True, format="json").data["results"]
        assert results[0]["path"] == "tests/test_shipping_fee.py"
