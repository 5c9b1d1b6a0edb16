"""An interface that nobody wrote down has no line, so a fixture cannot state it."""

PARTS = """package pipe
type Source struct{}
type Sink struct{}
type Duplex interface { Read(); Write() }
func (s Source) Read() {}
"""
PIPES = "package pipe\ntype Pipe struct{ Source; Sink }\ntype Half struct{ Source }\n"


def duplexes(repo):
    return [
        edge["source"]
        for edge in repo.graph()["edges"]
        if edge.get("kind") == "inherit" and edge["target"].endswith("::Duplex")
    ]


def test_embedded_structs_satisfy_an_interface_together(repo):
    assert duplexes(repo.write({"parts.go": PARTS, "pipe.go": PIPES})) == []
    repo.write({"parts.go": PARTS + "func (s Sink) Write() {}\n"})
    assert duplexes(repo) == ["symbol:pipe.go::Pipe"]
