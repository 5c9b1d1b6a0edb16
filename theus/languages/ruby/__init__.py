"""Ruby."""

from theus.languages.spec import Language, lazy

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
        syntax=lazy("ruby.syntax:SYNTAX"),
        modules=lazy("ruby.modules:RubyModules"),
        tests=lazy("ruby.tests:RubyTests"),
        manifests=dict.fromkeys(
            ("Gemfile", "gems.rb", "*.gemspec", "*.gemfile"), lazy("ruby.manifests:read_gems")
        ),
    ),
)
