"""The environment variables that code reads, in languages whose fixtures leave them out."""

import pytest
from msgspec.msgpack import decode

from theus.extract.facts import extract
from theus.languages.registry import language_of
from theus.model.declarations import Bodies

READS = {
    "a.cs": 'class A { void F() { Environment.GetEnvironmentVariable("HOST");'
    ' System.Environment.GetEnvironmentVariable("PORT", target); row.Get("NAME"); } }',
    "a.dart": "var a = Platform.environment['HOST'];\nconst b = int.fromEnvironment('PORT');\n"
    "var c = row.environment['NAME'];\n",
    "b.dart": "var a = const String.fromEnvironment('HOST');\n"
    'void f() { io.Platform.script["NAME"]; print(Platform.environment["PORT"]); }\n',
    "a.swift": 'let a = ProcessInfo.processInfo.environment["HOST"]\ngetenv("PORT")\nrow["NAME"]\n',
    "a.zig": 'fn f() void { _ = posix.getenv("HOST"); _ = p.getEnvVarOwned(a, "PORT");'
    ' m.get("NAME"); }',
}


@pytest.mark.parametrize("path", READS)
def test_only_reads_of_the_environment_are_entities(path):
    text = READS[path]
    bodies = decode(extract(path, text, language_of(path, text)).bodies, type=Bodies)
    assert {use.name for use in bodies.entities if use.kind == "env"} == {"HOST", "PORT"}
