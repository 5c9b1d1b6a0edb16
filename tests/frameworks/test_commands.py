import json

FILES = {
    "Makefile": "build: ## Compile it\n\tcc x.c\n\n## Run the tests\n.PHONY: test\ntest:\n"
    ".PHONY: lint ## Check the style\nlint:\n",
    "package.json": '{"scripts": {"build": "MODE=walrus tsc"}}',
    "Dockerfile": "FROM x\nENV ONE=walrus\nARG TWO=walrus\n",
    "compose.yml": "services:\n  web:\n    build: .\n    environment: [THREE=walrus]\n"
    "  db:\n    image: db:${TAG:-walrus}\n",
    ".gitlab-ci.yml": "variables:\n  FOUR: walrus\n",
}


def test_entities_have_their_docs_and_labels_and_no_variables_value(repo):
    nodes = repo.write(FILES).graph()["nodes"]
    found = {node["id"].removeprefix("entity:"): node for node in nodes if node["type"] == "entity"}
    docs = [found[f"command:{name}"]["doc"] for name in ("make build", "test", "lint")]
    assert docs == ["Compile it", "Run the tests", "Check the style"]
    assert found["command:make build"]["label"] == "build"
    assert found["command:npm run build"]["label"] == "build"
    assert found["service:web"]["signature"] == "service web built from ./"
    assert {"env:ONE", "env:TWO", "env:THREE", "env:FOUR", "env:TAG"} <= set(found)
    assert "walrus" not in json.dumps(nodes)


def test_make_variables_that_hold_themselves_leave_the_targets(repo):
    makefile = "A = " + "$(A)" * 400 + "\n" + "a:\n\t$(A)\n" * 300
    nodes = repo.write({"Makefile": makefile}).graph()["nodes"]
    assert [node["id"] for node in nodes if node["type"] == "entity"] == ["entity:command:a"]
