from theus import Project
from theus.entities import environment
from theus.extract.facts import extract
from theus.frameworks.flask import readers
from theus.frameworks.inspection import Inspection
from theus.languages.registry import language_of

APP = "from flask import Flask\napp = Flask(__name__)\n@app.get('/x')\ndef view(): ...\n"


def fail(*_):
    raise ValueError("odd")


def test_a_reader_that_fails_leaves_the_file_its_symbols(monkeypatch):
    monkeypatch.setattr(readers, "decorated", fail)
    language = language_of("a.py", APP)
    facts = extract("a.py", APP, language, Inspection("a.py", APP, language))
    assert [symbol.key for symbol in facts.symbols] == ["app", "view"]
    assert "ValueError: odd" in facts.problem


def test_a_reader_of_code_is_not_given_a_file_that_was_not_parsed():
    path, text = "pages/index.js", "export default 1"
    assert Inspection(path, text, language_of(path, text)).finish(None) == (None, "")


def test_a_pass_that_fails_is_listed_and_the_others_stand(repo, monkeypatch):
    monkeypatch.setattr(environment, "link", fail)
    graph = repo.write({"a.py": APP}).graph()
    assert "entity:route:GET /x" in {node["id"] for node in graph["nodes"]}
    (failed,) = Project(repo.root).index().failed
    assert "ValueError" in failed.reason
