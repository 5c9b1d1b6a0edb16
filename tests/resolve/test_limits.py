"""Past a limit, a call is still linked or counted, and the user is told."""

from theus import Project


def test_each_member_of_a_long_union_has_the_call(repo):
    names = [f"Shape{at}" for at in range(12)]
    classes = "".join(f"class {name}:\n    def area(self): ...\n" for name in names)
    repo.write({"a.py": f"{classes}def size(shape: {' | '.join(names)}):\n    shape.area()\n"})
    assert [r.node.label for r in Project(repo.root).callers("Shape11.area").results] == ["size"]


def test_a_long_call_picks_its_overload(repo):
    def method(size):
        return f"void f({', '.join(f'int p{at}' for at in range(size))}) {{}}\n"

    call = f"void g() {{ f({', '.join('1' * 14)}); }}"
    edges = repo.write({"A.java": f"class A {{\n{method(12)}{method(14)}{call}\n}}\n"}).graph()
    [target] = [edge["target"] for edge in edges["edges"] if edge.get("kind") == "call"]
    assert target == "symbol:A.java::A.f~2"


def test_the_last_key_of_a_long_object_is_found(repo):
    keys = "".join(f"  k{at}: {at},\n" for at in range(600))
    code = (
        f"function last() {{}}\nconst all = {{\n{keys}  last }};\nfunction f() {{ all.last(); }}\n"
    )
    found = Project(repo.write({"a.js": code}).root).callers("last").results
    assert "f" in [each.node.label for each in found]


def test_a_chain_that_is_too_long_is_counted_and_listed(repo):
    chain = "".join(f"def f{at}():\n    return f{at + 1}()\n" for at in range(100))
    code = f"class Box:\n    def open(self): ...\n{chain}def f100():\n    return Box()\n"
    use = "from a import f0\ndef use():\n    f0().open()\n"
    repo.write({"a.py": code, "b.py": use})
    assert repo.json("callers", "Box.open")["unresolved"] == 1
    assert "b.py" in repo.run("status", "--skipped").stdout
    assert repo.run("impact", "Box.open", "--tests", "--strict").returncode == 1


def test_a_call_of_a_name_taken_from_an_unknown_object_is_counted(repo):
    code = "class A { save() {} }\nfunction f(given) {\n  const { save } = given;\n  save();\n}\n"
    assert repo.write({"a.ts": code}).json("callers", "A.save")["unresolved"] == 1
