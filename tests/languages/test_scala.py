"""Scala's build files, environment variables and tests, through a real index."""

from tests.cli.test_impact import selected
from tests.languages.test_kotlin import targets
from theus.languages.scala.manifests import read_build

BUILD = """libraryDependencies ++= Seq(
  "org.typelevel" %% "cats-core" % "2.12.0",
  // "old.group" % "gone" % "1.0",
  "junit" % "junit" % "4.13" % "test",
  mvn"com.lihaoyi::os-lib:0.11.0",
)
"""


def test_coordinates_are_read_without_versions_or_comments():
    assert read_build(BUILD) == [
        ("maven/org.typelevel:cats-core", 2),
        ("maven/junit:junit", 4),
        ("maven/com.lihaoyi:os-lib", 5),
    ]


def test_an_import_reaches_its_sbt_dependency(repo):
    repo.write({"build.sbt": BUILD, "Main.scala": "import org.typelevel.cats.Monad\n"})
    (target,) = targets(repo.graph(), "Main.scala")
    assert target.endswith("maven/org.typelevel:cats-core")


def test_environment_variables_are_read(repo):
    repo.write({"Main.scala": 'def f() = sys.env("HOST") + sys.env.getOrElse("PORT", "NO")\n'})
    found = targets(repo.graph(), "Main.scala::f")
    assert {target.rpartition(":")[2].rpartition("/")[2] for target in found} == {"HOST", "PORT"}


def test_suites_are_named_through_each_package_clause(repo):
    repo.write(
        {
            "src/main/scala/Db.scala": "package shop\nobject Db { def connect() = 1 }\n",
            "src/test/scala/Checks.scala": "package shop\npackage web\n"
            'class Checks extends AnyFunSuite {\n  test("opens") { Db.connect() }\n}\n',
        }
    )
    assert selected(repo, "Db.connect") == ["shop.web.Checks"]
