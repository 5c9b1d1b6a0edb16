import pytest

from tests.languages.vfs import target, vfs_of
from theus.languages.elixir.manifests import read_mix

MIX = """\
defp deps do
  [{:phoenix, "~> 1.7"},
   # {:gone, "1.0"},
   {:phoenix_live_view, github: "a/b#c"}, {:core, in_umbrella: true}]
end
defp check, do: {:error, "no"}
"""


def test_mix_lists_its_dependencies():
    assert read_mix(MIX) == [("hex/phoenix", 2), ("hex/phoenix_live_view", 4), ("hex/core", 4)]


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("Phoenix.LiveView.Socket", "hex/phoenix_live_view"),
        ("Phoenix.Router", "hex/phoenix"),
        ("GenServer", "outside"),
    ],
)
def test_an_outside_module_is_in_the_dependency_named_like_it(module, expected):
    assert target(vfs_of("", {"mix.exs": MIX}), "lib/a.ex", module) == expected


def test_a_project_yields_its_packages_and_variables(repo):
    code = 'import Phoenix.Router\nSystem.get_env("PORT", "X")\nSystem.fetch_env!("HOST")\n'
    graph = repo.write({"mix.exs": MIX, "config/runtime.exs": code}).graph()
    assert {e["target"] for e in graph["edges"] if e["source"] == "file:config/runtime.exs"} == {
        "entity:package:hex/phoenix",
        "entity:env:PORT",
        "entity:env:HOST",
    }
