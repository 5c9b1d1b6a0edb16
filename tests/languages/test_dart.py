"""Dart's manifest."""

from theus.languages.dart.manifests import package_name, read_pubspec
from theus.languages.spec import Dependency


def test_only_the_keys_of_dependency_sections_are_packages():
    text = "name: 'shop'\ndev_dependencies:\n    flutter_test:\n        sdk: x\nflutter:\n  a: b\n"
    assert read_pubspec(text) == [Dependency("pub/flutter_test", 3)]
    assert package_name(text) == "shop"
