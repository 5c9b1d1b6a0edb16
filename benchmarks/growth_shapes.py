"""Awkward inputs for `growth.py`, as templates that fill any size.

In a template, what stands between `«` and `»` is repeated, and every such part equally often.
Inside it `№` is the repeat's number, and `‡` the next.
"""

import re

_PART = re.compile("«(.*?)»", re.DOTALL)


def filled(template: str, size: int) -> str:
    count = size // max(1, sum(len(expanded(part, 1000)) for part in _PART.findall(template)))
    return _PART.sub(lambda part: "".join(expanded(part[1], i) for i in range(count)), template)


def expanded(part: str, number: int) -> str:
    return part.replace("№", str(number)).replace("‡", str(number + 1))


RUNS = {
    "backticks": "«`»",
    "spans": "«`a` »",
    "quotes": '«"»',
    "escaped quotes": '"«\\"»',
    "apostrophes": "«'a»",
    "slashes": "«/»",
    "path": "«a/»",
    "backslashes": "«\\»",
    "dots": "«a.»a",
    "word": "«a»",
    "camel": "«aB»",
    "digits": "«1»",
    "spaces": "a« »b",
    "blank lines": "a«\n»b",
    "brackets": "«[»",
    "braces": "«{»",
    "parentheses": "«(»",
    "angles": "«<a »",
    "dashes": "«-»",
    "stars": "«*a »",
    "colons": "«a:»",
    "settings": "«token=a »",
    "comments": "«/* »",
    "words": "«word№ »",
    "lines": "«word№\n»",
    "han": "«漢字»",
}

PROSE = {
    "headings": "«# Title №\n\nText.\n\n»",
    "same headings": "«Title\n=====\n\n»",
    "long heading": "# «*a [b `c »",
    "fences": "«```\n»",
    "open fences": "«```a№\n\n»",
    "open comments": "«<!-- a\n\n»",
    "links": "«[a](b/c№.py) »",
    "bullets": "«- note № about `name№`\n»",
    "same id": '«- note № <!-- theus:1 {"id":"a"} -->\n»',
    "rules": "«- »x",
    "sentences": "«We always use tool№ for the job. »",
    "frames": '«  File "a/b№.py", line 3, in f№\n»',
    "options": "«a --pin »a",
}

CODE = {
    "a.py": {
        "one line": "def f(): ...\nx = [«f(№), »]\n",
        "namesakes": "«def f(a): return f(a)\n»",
        "rebinding": "class A:\n  def m(s): ...\ndef f():\n«  x = A(); x.m()\n»",
        "chain": "class A:\n  def m(s) -> 'A': ...\nA()«.m()»\n",
        "aliases": "def a0(): ...\n«a‡ = a№\na‡()\n»",
        "nesting": "def f(a): ...\n«f(»1«)»\n",
        "sum": "def f(): ...\nx = f()« + f()»\n",
        "imports": "«from m№ import a№\na№()\n»",
        "wildcards": "«from m№ import *\na№()\n»",
        "huge class": "class A:\n«  def m№(s): s.x№ = s.m‡()\n»",
        "one field": "class A:\n«  def m№(s): s.x = A(); s.x.m‡()\n»",
        "heirs": "class A0: ...\n«class A‡(A№):\n  def m(s): s.n()\n»",
        "bases": "«class A№: ...\n»class B(«A№, »): ...\n«B.m№()\n»",
        "parameters": "def f(«a№, »): ...\nf(«a№=1, »)\n",
        "decorators": "«@d№\n»def f(): ...\n",
        "comments": "«# note №\n»«def f№(): ...\n»",
        "branches": "if a: f()\n«elif a№: f()\n»",
    },
    "a.ts": {
        "one line": "«function f№() { return f‡(); } »",
        "overloads": "«function f(a: T№): void;\n»«f(№);\n»",
        "chain": "class A { m(): A {} }\nnew A()«.m()»;\n",
        "nesting": "«function f() {\n»«}\n»",
        "callbacks": "«f(() => {\n»«});\n»",
        "imports": "«import { a№ } from './m№';\na№();\n»",
        "wildcards": "«export * from './m№';\n»import * as n from './a';\n«n.a№();\n»",
        "huge class": "class A {\n«  m№() { this.m‡(); }\n»}\n",
        "object": "export const o = {\n«  m№() { o.m‡(); },\n»};\n",
        "union": "type T =« | A№»;\nlet t: T;\n«t.m№();\n»",
        "merging": "«interface A { m№(): A }\n»let a: A;\n«a.m№();\n»",
    },
    "a.js": {"exports": "«exports.f№ = function () { exports.f‡(); };\n»"},
    "A.java": {
        "overloads": "class A {\n«  void m(T№ a) { m(a); }\n»}\n",
        "huge class": "class A {\n«  A f№; void m№() { f№.m‡(); }\n»}\n",
        "chain": "class A { A m() { return this«.m()»; } }\n",
        "nesting": "«class A№ {\n»«}\n»",
        "wildcards": "«import p№.*;\n»class A {\n«  T№ f№;\n»}\n",
        "enum": "enum A {\n«  V№(1),\n»}\n",
    },
    "a.go": {
        "methods": "package a\ntype A struct{}\n«func (a A) M№() { a.M‡() }\n»",
        "interfaces": "package a\n«type I№ interface{ M() }\ntype A№ int\nfunc (A№) M() {}\n»",
        "namesakes": "package a\n«func init() { f() }\n»",
        "imports": 'package a\n«import . "m№"\n»«var a№ = F№()\n»',
        "constants": "package a\nconst (\n«  A№ = iota\n»)\n",
    },
    "a.cs": {
        "overloads": "class A {\n«  void M(T№ a) { M(a); }\n»}\n",
        "partial": "«partial class A { void M№() { M‡(); } }\n»",
        "wildcards": "«using N№;\n»class A {\n«  T№ f№;\n»}\n",
    },
    "a.rs": {
        "impls": "struct A;\n«impl A { fn m№(&self) { self.m‡(); } }\n»",
        "traits": "struct A;\n«impl From<T№> for A { fn from(t: T№) -> A { A::from(t) } }\n»",
        "wildcards": "«use m№::*;\n»«fn f№() { g№(); }\n»",
        "shadows": "fn f() {\n«  let x = x.m();\n»}\n",
        "macro": "fn f() { m!(«g(№), »); }\n",
    },
    "a.cpp": {
        "overloads": "«void f(T№ a) { f(a); }\n»",
        "macros": "«#define M№ M‡\n#ifdef M№\nint f№();\n#endif\n»",
        "table": "int a[] = {«№, »};\n",
        "includes": '«#include "m№.h"\n»«void f№() { g№(); }\n»',
    },
    "a.rb": {
        "reopening": "«class A\n  def m№; m‡; end\nend\n»",
        "mutual mixins": "module A\n  include B\nend\nmodule B\n  include A\nend\n"
        "«module A\n  extend A::Lent\n  def a№; b№; end\nend\n"
        "module B\n  def b№; A::C№.new.a№; end\nend\nclass A::C№\n  include A\nend\n»",
    },
    "a.php": {"huge class": "<?php class A {\n«  function m№() { $this->m‡(); }\n»}\n"},
    "a.kt": {"overloads": "«fun A№.f(a: Int) { f(a) }\n»"},
    "a.swift": {"extensions": "«extension A { func m№() { m‡() } }\n»"},
    "a.sh": {"functions": "«f№() { f‡ $A№; }\n»"},
    "a.ipynb": {
        "cells": '{"cells": [«{"cell_type": "code", "source": ["f№()"]},\n»{}]}',
        "open string": '{"cells": ["«\\"»',
    },
}

# A manifest of each kind, in which the repeated part asks for the package `p№`.
MANIFESTS = {
    "vcpkg.json": '{"dependencies": [\n«"p№",\n»{}]}\n',
    "conanfile.txt": "[requires]\n«p№/1.0\n»",
    "conanfile.py": 'class A:\n  def requirements(self):\n«    self.requires("p№/1.0")\n»',
    "a.csproj": '<Project>\n«<PackageReference Include="p№" />\n»</Project>\n',
    "pubspec.yaml": "name: a\ndependencies:\n«  p№: any\n»",
    "mix.exs": 'defp deps do [\n«{:p№, "~> 1.0"},\n»] end\n',
    "go.mod": "module a\nrequire (\n«  p№ v1.0.0\n»)\n",
    "a.cabal": "name: a\nlibrary\n  build-depends:\n«    , p№ >= 1\n»",
    "package.yaml": "name: a\ndependencies:\n«- p№\n»",
    "pom.xml": "<project>\n«<dependency><groupId>g</groupId><artifactId>p№</artifactId>"
    "</dependency>\n»</project>\n",
    "build.gradle": "dependencies {\n«  api 'g:p№:1'\n»}\n",
    "libs.versions.toml": '[libraries]\n«p№ = "g:p№:1"\n»',
    "package.json": '{"dependencies": {\n«"p№": "1",\n»"a": "file:a"}}\n',
    "a.rockspec": 'dependencies = {\n«"p№ >= 1",\n»}\n',
    "composer.json": '{"require": {\n«"g/p№": "1",\n»"php": "8"}}\n',
    "pyproject.toml": '[project]\ndependencies = [\n«"p№>=1",\n»]\n',
    "Pipfile": '[packages]\n«p№ = "*"\n»',
    "setup.cfg": "[options]\ninstall_requires =\n«  p№\n»",
    "setup.py": 'setup(install_requires=[\n«"p№",\n»])\n',
    "requirements.txt": "«p№==1\n»",
    "Gemfile": "«gem 'p№'\n»",
    "Cargo.toml": '[dependencies]\n«p№ = "1"\n»',
    "build.sbt": '«libraryDependencies += "g" % "p№" % "1"\n»',
    "Package.swift": 'let p = [\n«.package(url: "https://example.test/g/p№", from: "1"),\n»]\n',
    "build.zig.zon": '.{ .dependencies = .{\n«.p№ = .{ .url = "u" },\n»} }\n',
}
