"""Formats that are recognised and searched as text, but not parsed.

Invariant: a folder that parses one of these takes it over, with no change here.
"""

from dataclasses import replace

from theus.languages.spec import Language

_PROSE_NAMES = "README LICENSE LICENCE COPYING NOTICE AUTHORS CHANGELOG CHANGES NEWS INSTALL TODO"


def _format(
    kind: str, name: str, suffixes: str, files: str = "", run_by: str = "", tests: str = ""
) -> Language:
    return Language(
        name=name,
        kind=kind,
        suffixes=tuple(suffixes.split()),
        filenames=tuple(files.split()),
        interpreters=tuple(run_by.split()),
        test_names=tuple(tests.split()),
    )


LANGUAGES = (
    _format("doc", "asciidoc", ".adoc .asciidoc"),
    _format("doc", "latex", ".tex .bib"),
    _format("doc", "org", ".org"),
    replace(_format("doc", "text", ".txt .text", files=_PROSE_NAMES), is_template=True),
    _format("config", "cmake", ".cmake", files="CMakeLists.txt"),
    _format("config", "csv", ".csv .tsv"),
    _format("config", "dockerfile", ".dockerfile", files="Dockerfile Containerfile"),
    _format("config", "dotenv", ".env", files=".env"),
    _format("config", "gettext", ".po .pot"),
    _format("config", "hcl", ".tf .tfvars .hcl"),
    _format("config", "ignore", ".gitignore .dockerignore .npmignore .theusignore"),
    _format("config", "ini", ".ini .cfg .conf .properties .editorconfig .coveragerc .npmrc"),
    _format("config", "json", ".json .jsonc .json5 .jsonl .webmanifest .babelrc .eslintrc"),
    _format("config", "make", ".mk .mak", files="Makefile GNUmakefile", run_by="make"),
    _format("config", "starlark", ".bzl .bazel .star"),
    _format("config", "toml", ".toml", files="Pipfile"),
    _format("config", "xml", ".xml .xsd .xsl .xslt .plist .csproj .props .svg .ts .tsx"),
    _format("config", "yaml", ".yaml .yml"),
    _format("source", "astro", ".astro"),
    _format("source", "batch", ".bat .cmd"),
    _format("source", "clojure", ".clj .cljs .cljc", tests="*_test.clj*"),
    _format("source", "css", ".css .scss .sass .less"),
    _format("source", "cython", ".pyx .pxd .pxi"),
    _format("source", "erlang", ".erl .hrl", run_by="escript", tests="*_SUITE.erl *_tests.erl"),
    _format("source", "fortran", ".f .f90 .f95"),
    _format("source", "fsharp", ".fs .fsx"),
    _format("source", "graphql", ".graphql .gql"),
    _format("source", "groovy", ".groovy .gradle", files="Jenkinsfile", run_by="groovy"),
    _format("source", "jinja", ".jinja .jinja2 .j2"),
    _format("source", "julia", ".jl", run_by="julia"),
    _format("source", "nix", ".nix"),
    _format("source", "objc", ".m .mm"),
    _format("source", "ocaml", ".ml .mli"),
    _format("source", "perl", ".pl .pm .t", run_by="perl", tests="*.t"),
    _format("source", "powershell", ".ps1 .psm1", run_by="pwsh", tests="*.Tests.ps1"),
    _format("source", "prisma", ".prisma"),
    _format("source", "protobuf", ".proto"),
    _format("source", "r", ".r", run_by="Rscript"),
    _format("source", "solidity", ".sol", tests="*.t.sol"),
    _format("source", "sql", ".sql"),
)
