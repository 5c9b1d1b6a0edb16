"""What Zig's fixtures leave out: the environment variables that code reads."""


def test_only_reads_of_the_environment_are_entities(repo):
    text = 'fn f() void { _ = posix.getenv("HOST"); _ = p.getEnvVarOwned(a, "PORT"); m.get("X"); }'
    graph = repo.write({"a.zig": text}).graph()
    assert {node["label"] for node in graph["nodes"] if node["kind"] == "env"} == {"HOST", "PORT"}
