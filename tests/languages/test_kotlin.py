"""Kotlin's packages, environment variables and tests, through a real index."""

from tests.cli.test_impact import selected


def edges(graph):
    return {(edge["source"].partition(":")[2], edge["target"]) for edge in graph["edges"]}


def targets(graph, source):
    return {target.partition(":")[2] for start, target in edges(graph) if start == source}


def test_an_import_reaches_its_gradle_dependency(repo):
    repo.write(
        {
            "build.gradle.kts": 'dependencies { implementation("io.ktor:ktor-client:3.0.0") }\n',
            "Main.kt": "import io.ktor.client.HttpClient\nimport kotlin.math.max\n",
        }
    )
    (target,) = targets(repo.graph(), "Main.kt")
    assert target.endswith("maven/io.ktor:ktor-client")


def test_environment_variables_are_read(repo):
    text = 'fun f(n: String) {\n System.getenv("HOST")\n System.getenv()["PORT"]\n'
    repo.write({"Main.kt": text + ' System.getenv("A_$n")\n}\n'})
    found = targets(repo.graph(), "Main.kt::f")
    assert {target.rpartition(":")[2].rpartition("/")[2] for target in found} == {"HOST", "PORT"}


def test_tests_are_named_by_their_class(repo):
    repo.write(
        {
            "src/main/kotlin/Db.kt": "package shop\nfun connect() {}\n",
            "src/test/kotlin/CartTest.kt": "package shop\nclass CartTest {\n"
            "  @Test fun `it adds`() { connect() }\n}\n",
            "src/test/kotlin/TaxSpec.kt": "package shop\n"
            'class TaxSpec : StringSpec({\n  "rates" { connect() }\n})\n',
        }
    )
    assert sorted(selected(repo, "connect")) == ["shop.CartTest", "shop.TaxSpec"]
