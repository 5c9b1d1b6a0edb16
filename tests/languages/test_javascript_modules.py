import json
import random

import pytest

from tests.languages.vfs import target, vfs_of


def vfs_with(paths, settings):
    texts = {path: v if isinstance(v, str) else json.dumps(v) for path, v in settings.items()}
    return vfs_of(paths, texts)


@pytest.mark.parametrize(
    ("importer", "module", "expected"),
    [
        ("src/a.ts", "./b", "src/b.ts"),
        ("src/a.ts", "./b.js", "src/b.ts"),
        ("src/a.js", "./b.js", "src/b.js"),
        ("src/a.ts", "./b.ts", "src/b.ts"),
        ("src/a.ts", "./b/", "src/b/index.tsx"),
        ("src/b/c.ts", ".", "src/b/index.tsx"),
        ("src/a.ts", "..", "index.js"),
        ("src/a.ts", "./fuel.rates", "src/fuel.rates.ts"),
        ("src/a.ts", "./m.mjs", "src/m.mts"),
        ("src/a.ts", "./old", "src/old.js"),
        ("src/a.d.ts", "./old", "src/old.d.ts"),
        ("src/a.ts", "./a.css?inline", "src/a.css"),
        ("test/a.js", "../dist/cjs/b.js", "src/b.ts"),
        ("src/a.ts", "./gone", None),
        ("src/a.ts", "../../index.js", None),
        ("src/a.ts", "@/b", "src/b.ts"),
        ("src/a.ts", "@/gone", None),
        ("src/a.ts", "fs/promises", "outside"),
        ("src/a.ts", "node:test", "outside"),
        ("src/a.ts", "virtual:routes", "outside"),
        ("src/a.ts", "b", "npm/b"),
        ("src/a.ts", "@scope/ui/button", "npm/@scope/ui"),
        ("src/a.ts", "npm:@scope/ui@2/button", "npm/@scope/ui"),
    ],
)
def test_without_settings(importer, module, expected):
    vfs = vfs_of(
        """index.js src/b.ts src/b.js src/b/index.tsx src/fuel.rates.ts src/m.mts src/old.js
        src/old.d.ts src/a.css"""
    )
    assert target(vfs, importer, module) == expected


def test_inherited_aliases_are_relative_to_the_file_that_sets_them():
    base = {
        "extends": "../tsconfig.json",
        "compilerOptions": {
            "baseUrl": "../code",
            "paths": {"geo/*": ["gone/*", "maps/*"], "geo/deep/*": ["deep/*"]},
        },
    }
    vfs = vfs_with(
        "code/maps/a.ts code/geo/a.ts code/deep/a.ts code/constants.ts code/events.ts",
        {
            "tsconfig.json": '\ufeff{ // "x"\r\n"a": "//*", /* , */ "extends": ["./conf/base",],}',
            "conf/base.json": base,
        },
    )
    assert target(vfs, "code/x.ts", "geo/a") == "code/maps/a.ts"
    assert target(vfs, "code/x.ts", "geo/deep/a") == "code/deep/a.ts"
    assert target(vfs, "code/x.ts", "geo/gone") is None
    assert target(vfs, "code/x.ts", "constants") == "code/constants.ts"
    assert target(vfs, "code/x.ts", "events") == "outside"


def test_aliases_come_from_referenced_configs_and_from_shared_packages():
    vfs = vfs_with(
        "app/ui/a.ts",
        {
            "package.json": {"workspaces": ["*"]},
            "conf/package.json": {"name": "@x/conf"},
            "conf/web.json": {"compilerOptions": {"paths": {"ui/*": ["${configDir}/ui/*"]}}},
            "app/tsconfig.json": {"references": [{"path": "./tsconfig.app.json"}]},
            "app/tsconfig.app.json": {"extends": "@x/conf/web.json"},
        },
    )
    assert target(vfs, "app/main.ts", "ui/a") == "app/ui/a.ts"


@pytest.mark.parametrize(
    "listing",
    [
        {"package.json": {"workspaces": ["packages/*", "!packages/react"]}},
        {"package.json": {"workspaces": {"packages": ["./{packages,apps}/u*/"]}}},
        {"pnpm-workspace.yaml": "packages:\r\n# all\r\n- packages/**\r\n- '!**/react'\r\nx: 1"},
        {"pnpm-workspace.yaml": 'packages: ["packages/ui"]\nother:\n  - packages/react'},
        {"app/package.json": {"dependencies": {"@x/ui": "file:../packages/ui"}}},
    ],
)
def test_only_a_listed_package_answers_to_its_name(listing):
    manifests = {
        "packages/ui/package.json": {"name": "@x/ui"},
        "packages/react/package.json": {"name": "react"},
    }
    vfs = vfs_with("packages/ui/index.js packages/react/index.js", manifests | listing)
    assert target(vfs, "app/a.ts", "@x/ui") == "packages/ui/index.js"
    assert target(vfs, "app/a.ts", "react") == "npm/react"


TYPES_FIRST = {"types": "./dist/types/index.d.ts", "import": "./dist/esm/index.mjs"}


@pytest.mark.parametrize(
    ("manifest", "module", "expected"),
    [
        ({"main": "dist/main.js"}, "me", "src/main.ts"),
        ({"main": "dist/bundle.umd.js"}, "me", "src/index.ts"),
        ({"main": "lib/plain.js", "types": "lib/plain.d.ts"}, "me", "lib/plain.js"),
        ({"main": "target/main.js"}, "me", "code/main.ts"),
        ({"exports": TYPES_FIRST}, "me", "src/index.ts"),
        ({"exports": {"browser": "./src/main.ts", "node": "./src/index.ts"}}, "me", "src/index.ts"),
        ({"exports": {"./x/*": "./dist/*.js"}}, "me/x/main", "src/main.ts"),
        ({"exports": {"./build": "./build.js"}}, "me/build", "build.js"),
        ({"exports": {"./*": "./src/*.ts", "./main": None}}, "me/main", None),
        ({}, "me/dist/main", "src/main.ts"),
        ({}, "me/gone", None),
        ({"imports": {"#in/*": {"default": "./dist/*.js"}}}, "#in/main", "src/main.ts"),
        ({"imports": {"#fetch": "undici"}}, "#fetch", "npm/undici"),
        ({"imports": {"#a": "#a"}}, "#a", None),
    ],
)
def test_a_package_leads_to_its_source(manifest, module, expected):
    vfs = vfs_with(
        """src/index.ts src/main.ts src/types/index.ts dist/main.js lib/plain.js lib/plain.d.ts
        code/main.ts build.js""",
        {
            "package.json": {"name": "me"} | manifest,
            "tsconfig.json": {"compilerOptions": {"outDir": "target", "rootDir": "code"}},
        },
    )
    assert target(vfs, "test/a.ts", module) == expected


def test_settings_of_any_shape_lead_to_a_real_file_or_to_none():
    keys = """name main exports imports workspaces packages dependencies extends references path
        compilerOptions paths baseUrl outDir rootDir . ./* #a * me""".split()  # noqa: SIM905
    leaves = [None, 1, True, "", ".", "..", "*", "me", "./a", "/a", "file:", "./tsconfig", "**"]
    chance = random.Random(7)

    def value(depth):
        roll = chance.random()
        if depth == 0 or roll < 0.3:
            return chance.choice(leaves)
        if roll < 0.45:
            return [value(depth - 1) for _ in range(2)]
        return {key: value(depth - 1) for key in chance.sample(keys, 7)}

    for _ in range(150):
        names = ("package.json", "tsconfig.json", "p/package.json", "p/tsconfig.json")
        vfs = vfs_with("a.ts p/index.js", {name: value(3) for name in names})
        for module in ("me", "me/a", "#a", "..", ".", "@", "/", "./dist"):
            found = target(vfs, "p/x.ts", module)
            assert found in (None, "npm/me", "outside") or found in vfs.files
