"""Composer's manifests, and the packages that PHP's imports lead to."""

import json

import pytest

from tests.languages.vfs import target, vfs_of
from theus.languages.php.manifests import read_composer
from theus.languages.spec import Dependency, ManifestError


def test_the_platform_is_no_package():
    manifest = {"require": {"php": "*", "ext-json": "*", "Psr/Log": "*"}, "require-dev": []}
    assert read_composer(json.dumps(manifest, indent=1)) == [Dependency("composer/psr/log", 5)]


@pytest.mark.parametrize("text", ["{", "[]", ""])
def test_a_broken_manifest_is_reported(text):
    with pytest.raises(ManifestError):
        read_composer(text)


@pytest.mark.parametrize(
    ("name", "package"),
    [
        (r"\Psr\Log\LoggerInterface", "composer/psr/log"),
        (r"\Psr\Http\Message\UriInterface", "composer/psr/http-message"),
        (r"\GuzzleHttp\Promise\Create", "composer/guzzlehttp/promises"),
        (r"\Carbon\Carbon", "composer/nesbot/carbon"),
        (r"\Illuminate\Support\Str", "composer/laravel/framework"),
        (r"\Psr\Cache\Item", "outside"),
        (r"\Exception", "outside"),
    ],
)
def test_an_outside_name_leads_to_its_package(name, package):
    wanted = ["psr/log", "psr/http-message", "guzzlehttp/promises", "nesbot/carbon"]
    locked = {"name": "laravel/framework", "autoload": {"psr-4": {"Illuminate\\": "src"}}}
    texts = {
        "composer.json": json.dumps({"require": dict.fromkeys(wanted, "*")}),
        "composer.lock": json.dumps({"packages": [locked]}),
    }
    assert target(vfs_of("src/A.php", texts), "src/A.php", name) == package
