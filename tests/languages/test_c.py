"""C and C++: which language a header is in, where includes lead, and what manifests ask for."""

import random

import pytest

from tests.languages.vfs import target, vfs_of
from theus.languages.c.preprocessor import prepare
from theus.languages.registry import language_of, manifest_reader
from theus.languages.spec import ManifestError


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("class API Lens {};", "cpp"),
        ("namespace optics {\n}", "cpp"),
        ("#include <vector>\n", "cpp"),
        ("struct Lens { int focus() const; };", "cpp"),
        ('#ifdef __cplusplus\nextern "C" {\n#endif\nint new(int class);', "c"),
        ('/*\nclass Lens is std::gone */\nchar *name = "a::b";', "c"),
    ],
)
def test_a_header_is_known_by_its_content(text, language):
    assert language_of("lens.h", text).name == language


@pytest.mark.parametrize(
    ("importer", "module", "expected"),
    [
        ("src/a.c", '"util.h"', "src/util.h"),
        ("src/a.c", "<util.h>", "api/util.h"),
        ("src/a.c", '"../../util.h"', None),
        ("tool/a.c", '"lens/zoom.h"', "libs/lens/include/lens/zoom.h"),
        ("src/a.c", "<time.h>", "outside"),
        ("src/a.c", '"time.h"', "src/time.h"),
        ("src/a.c", "<nlohmann/json.hpp>", "conan/nlohmann_json"),
        ("src/a.c", '"generated.h"', None),
    ],
)
def test_includes(importer, module, expected):
    vfs = vfs_of(
        "src/util.h api/util.h src/time.h libs/lens/include/lens/zoom.h",
        {"Makefile": "CFLAGS += -Iapi", "conanfile.txt": "[requires]\nnlohmann_json/3.11.3"},
    )
    assert target(vfs, importer, module) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "vcpkg.json",
            '{"dependencies": [\n"fmt",\n{"name": "zlib"}, 3],\n'
            '"features": {"tls": {"dependencies": ["openssl"]}}}',
            [("vcpkg/fmt", 2), ("vcpkg/zlib", 3), ("vcpkg/openssl", 4)],
        ),
        (
            "conanfile.txt",
            "[requires]\nfmt/[>=10]\n# old/1.0\n[options]\nzlib/1.3:shared=True",
            [("conan/fmt", 2)],
        ),
        (
            "conanfile.py",
            'exports = "src/a"\nrequires = (\n"fmt/10.0",\n# "old/1"\n)\nself.requires("zlib/1.3")',
            [("conan/fmt", 3), ("conan/zlib", 6)],
        ),
    ],
)
def test_manifests(name, text, expected):
    assert manifest_reader(name)(text) == expected


def test_a_broken_manifest_says_why():
    with pytest.raises(ManifestError, match="not valid JSON"):
        manifest_reader("vcpkg.json")("{")


def test_preparing_keeps_every_line():
    pieces = [
        *("\n", "\n", "\\\n", " ", "/*", "*/", "//", '"', "'", 'R"(', "(", ")", "{", "}", ";", ","),
        *(
            "\n#if 0\n",
            "\n#if A\n",
            "\n#else\n",
            "\n#endif\n",
            "\n#define M ",
            "API ",
            "TEST(a,\nb)",
        ),
        *("class ", "enum ", "int ", "name", "public:", "template<", ">", "A_BEGIN_NAMESPACE(a)"),
    ]
    chance = random.Random(5)
    for _ in range(3000):
        text = "".join(chance.choices(pieces, k=25))
        assert prepare(text).count("\n") == text.count("\n"), text
