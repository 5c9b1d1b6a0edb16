"""What Swift's fixtures leave out: the environment variables that code reads."""


def test_only_reads_of_the_environment_are_entities(repo):
    text = 'let a = ProcessInfo.processInfo.environment["HOST"]\ngetenv("PORT")\nrow["NAME"]\n'
    graph = repo.write({"a.swift": text}).graph()
    assert {node["label"] for node in graph["nodes"] if node["kind"] == "env"} == {"HOST", "PORT"}
