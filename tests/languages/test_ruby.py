"""Ruby's manifests, load path and reads of the environment."""

import pytest
from msgspec.msgpack import decode

from tests.languages.vfs import target, vfs_of
from theus.extract.facts import extract
from theus.languages.registry import file_kind, language_of, manifest_reader
from theus.model.declarations import Bodies


def test_a_gemfile_names_its_gems():
    text = 'gem "rails", "~> 7"\n# gem "old"\ngroup(:test) { gem(\'rack-test\') }\ngemspec\n'
    assert manifest_reader("Gemfile")(text) == [("gem/rails", 1), ("gem/rack-test", 3)]


def test_a_gemspec_names_its_gems():
    text = 's.name = "shop"\ns.add_dependency "rack"\ns.add_development_dependency(%q<rake>)\n'
    assert manifest_reader("shop.gemspec")(text) == [("gem/rack", 2), ("gem/rake", 3)]


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("active_support/core_ext", "gem/activesupport"),
        ("rack/test", "gem/rack-test"),
        ("rack/utils", "gem/rack"),
        ("json", "outside"),
        ("shop/json", "lib/shop/json.rb"),
        ("./../../../out", None),
    ],
)
def test_a_require_leads_to_a_file_or_a_gem(module, expected):
    manifests = {
        "Gemfile": 'gem "activesupport"\ngem "rack-test"',
        "shop.gemspec": 's.add_dependency "rack"',
    }
    vfs = vfs_of("lib/shop/cart.rb lib/shop/json.rb", manifests)
    assert target(vfs, "lib/shop/cart.rb", module) == expected


def test_files_are_known_by_name_and_shebang():
    ruby = language_of("Rakefile", "")
    assert ruby.name == "ruby"
    assert language_of("bin/setup", "#!/usr/bin/env ruby\n") is ruby
    assert file_kind("lib/cart_spec.rb", ruby) == "test"


def test_reads_of_the_environment():
    text = 'ENV["A"]\nENV.fetch("B", "c")\nENV["D#{e}"]\nenv["F"]\n'
    bodies = decode(extract("a.rb", text, language_of("a.rb", text)).bodies, type=Bodies)
    assert sorted(use.name for use in bodies.entities) == ["A", "B"]
