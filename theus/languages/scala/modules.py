"""Java's rules for packages, with the dependencies of sbt and Mill besides."""

from theus.languages.java.modules import JavaModules
from theus.languages.scala import BUILD_FILES
from theus.languages.scala.manifests import read_build


class ScalaModules(JavaModules):
    other_manifests = tuple((name, read_build) for name in BUILD_FILES)
