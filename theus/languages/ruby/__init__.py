"""Ruby."""

from typing import TYPE_CHECKING

from theus.languages.spec import Dependency, Language

if TYPE_CHECKING:
    from theus.languages.modules import ModuleRules
    from theus.languages.syntax import Syntax
    from theus.languages.testing import TestRules


def _syntax() -> "Syntax":
    from theus.languages.ruby.syntax import SYNTAX

    return SYNTAX


def _tests() -> "TestRules":
    from theus.languages.ruby.tests import RubyTests

    return RubyTests()


def _modules() -> "ModuleRules":
    from theus.languages.ruby.modules import RubyModules

    return RubyModules()


def _gems(text: str) -> list[Dependency]:
    from theus.languages.ruby.manifests import read_gems

    return read_gems(text)


TEST_NAMES = ("*_spec.rb", "*_test.rb", "test_*.rb", "spec_*.rb")

LANGUAGES = (
    Language(
        name="ruby",
        suffixes=(".rb", ".rake", ".gemspec", ".ru", ".jbuilder", ".thor", ".podspec"),
        filenames=(
            *("Gemfile", "Rakefile", "Guardfile", "Capfile", "Vagrantfile", "Podfile"),
            *("Fastfile", "Brewfile", "Dangerfile", "Thorfile", ".irbrc", ".pryrc"),
        ),
        interpreters=("ruby", "jruby", "truffleruby"),
        test_names=TEST_NAMES,
        constructor="initialize",
        syntax=_syntax,
        modules=_modules,
        tests=_tests,
        manifests=dict.fromkeys(("Gemfile", "gems.rb", "*.gemspec", "*.gemfile"), _gems),
    ),
)
