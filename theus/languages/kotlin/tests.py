"""Tests as Gradle and Maven take them: as Java's are, and specifications that extend a base."""

import re

from theus.languages.java.tests import JavaTests


class KotlinTests(JavaTests):
    implicit_members = re.compile(
        r"toString|equals|hashCode|compareTo|iterator|close|run|call|invoke|[gs]et(Value)?"
        r"|contains|component\d+|(plus|minus|times|div|rem)(Assign)?"
    )
    package = re.compile(r"\s*package\s+([\w.]+)")
    declares_test = re.compile(
        JavaTests.declares_test.pattern + r"|(:|\bextends)\s*\w*(Spec|Spek|Suite|TestCase)\b"
    )
