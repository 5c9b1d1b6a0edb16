import pytest

from theus.memory.fingerprints import SAME, fingerprint, likeness


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("f(a, b)", "f(\n\ta,\n\tb,\n)"),
        ("x = 'it\\'s';", 'x = "it\'s"'),
        ("x = a + \\\n  b\ny = 1", "x = (\n  a\n  + b\n)\ny = 1"),
        ("map(x => x.id)", "map((x) => x.id);"),
        ("return {a: 1}", "return {\n  a: 1,\n};"),
    ],
)
def test_reformatting_changes_nothing(one, other):
    assert fingerprint(one) == fingerprint(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("x = (a + b) * c", "x = a + b * c"),
        ("return f", "return f()"),
        ("a < b", "a <= b"),
        ("run()", "# run()"),
        ("f(a, b)", "f(b, a)"),
    ],
)
def test_an_edit_is_seen(one, other):
    assert likeness(fingerprint(one), fingerprint(other)) < SAME


def test_the_name_is_ignored():
    assert fingerprint("def f(n): f(n - 1)", "f") == fingerprint("def go(n): go(n - 1)", "go")
    assert fingerprint("# Old way\ntext", "Old way") == fingerprint("# New\ntext", "New")


def test_the_scheme_is_frozen():
    """Note files hold these values. To change them, add a scheme."""
    assert tuple(fingerprint("def total(items):\n    return sum(items)", "total")) == (
        "4f10fc5ba23c",
        "GRYB.ctr1N.Up4efpZaCWSJ43HErlZStCMYmnoeqR8Ltvy.a",
        "22",
        4,
        11,
    )
