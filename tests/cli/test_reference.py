from tests.cli import reference


def test_the_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.render(), "Run: python3 run.py docs"


def test_every_command_has_an_example_and_every_option_a_meaning():
    for context in reference.contexts():
        examples = context.get_help().partition("Example")[2].replace("\n", " \n")
        assert f"  {context.command_path} " in examples
        options = [p for p in context.command.params if p.param_type_name == "option"]
        assert all(option.help for option in options), context.command_path
