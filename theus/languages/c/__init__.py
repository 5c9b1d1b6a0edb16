"""C and C++."""

import re

from theus.languages.c.manifests import READERS
from theus.languages.spec import CLASS_NAME, Language, lazy

_NOT_CODE = r'(?s)/\*.*?(?:\*/|\Z)|//[^\n]*|"(?:\\.|[^"\\\n])*"?'
_ONLY_CPP = (
    r"(?m)^[ \t]*(?:(?:inline\s+)?namespace\b[\w: \t]*\s*\{|template\s*<|using\s+\w"
    r"|(?:enum\s+)?class\s+\w|(?:public|protected|private)\s*:|virtual\s|constexpr\s"
    r"|struct\s+\w+\s*:\s*[A-Za-z]|#\s*include\s*<\w+>)|\w::[\w~]"
    r"|\)\s*const\s*[{;]|\bconst\s+\w+\s*&"
)
_TESTS = ("test_*", "test-*", "*_test", "*_tests", "*-test", "*_unittest", "*Test", "*Tests")


def _is_cpp(text: str) -> bool:
    return re.search(_ONLY_CPP, re.sub(_NOT_CODE, " ", text)) is not None


LANGUAGES = (
    Language(
        name="c",
        suffixes=(".c", ".h"),
        test_names=tuple(f"{stem}.c" for stem in _TESTS),
        syntax=lazy("c.syntax:C"),
        modules=lazy("c.modules:IncludeRules"),
        exposure=lazy("c.exposure:CExposure"),
        manifests=READERS,
    ),
    Language(
        name="cpp",
        suffixes=(
            *(".cc", ".cpp", ".cxx", ".c++", ".cppm", ".ixx", ".ino", ".cu", ".cuh"),
            *(".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".tcc"),
        ),
        claims=_is_cpp,
        test_names=tuple(f"{stem}.{end}" for stem in _TESTS for end in ("cc", "cpp", "cxx")),
        constructor=CLASS_NAME,
        syntax=lazy("c.syntax:CPP"),
        modules=lazy("c.modules:IncludeRules"),
        exposure=lazy("c.exposure:CExposure"),
    ),
)
