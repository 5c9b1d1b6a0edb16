"""Compare Theus's routes with a framework's own listing.

    APP_PYTHON benchmarks/routes.py --list flask "shop:create_app()" > listing.json
    python benchmarks/routes.py FOLDER listing.json

A listing is a JSON list of [method, path], with paths as the framework spells them. `--list` writes
one from an application (for Django, from its settings module), and needs no Theus.

Placeholders' names and types and a trailing slash are ignored, and so are HEAD and OPTIONS on a
path that has another method. `ANY` on either side matches by path.
"""

import argparse
import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from importlib import import_module
from pathlib import Path

ANY, ADDED = "ANY", {"HEAD", "OPTIONS"}
GROUP = re.compile(r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")
PLACEHOLDER = re.compile(
    r"<[^>]*>|\{(?!\?\})(?:[^{}]|\{[^{}]*\})*\}|(?<=/):\w+(?:\{\})?\??|\.[*+]|\*\w*"
)
REGEX_MARKS = re.compile(r"\\[AZ]|[\^$\\]|(?<!\{)\?")


def shape(path):
    path = PLACEHOLDER.sub("{}", GROUP.sub("{}", path.replace("(.:format)", "")))
    return "/" + "/".join(filter(None, REGEX_MARKS.sub("", path).split("/")))


def shapes(routes):
    methods = defaultdict(set)
    for method, path in routes:
        methods[shape(path)].add(method.upper())
    return {path: given - ADDED or given for path, given in methods.items()}


def unmatched(these, those):
    return [
        f"{method} {path}"
        for path, methods in sorted(these.items())
        for method in sorted(methods)
        if path not in those or (method != ANY and not those[path] & {method, ANY})
    ]


def labels_in(folder, kind, globs):
    command = [sys.executable, "-m", "theus", "query", "--type", kind, "--root", str(folder)]
    command += ["--limit", "100000", "--depth", "0", "--format", "json"]
    command += [f"--path={glob}" for glob in globs]
    with tempfile.TemporaryDirectory() as scratch:
        settings = os.environ | {"THEUS_CONFIG_DIR": scratch}
        done = subprocess.run(command, env=settings, capture_output=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr.decode(errors="replace"))
    nodes = json.loads(done.stdout)["results"]
    return [node["label"] for node in nodes if node["kind"] == kind]


def compare(folder, listing, globs):
    listed = shapes(json.loads(listing.read_bytes()))
    found = shapes(label.split(" ", 1) for label in labels_in(folder, "route", globs))
    for title, fault, these, those in (
        ("precision", "extra", found, listed),
        ("recall", "missed", listed, found),
    ):
        wrong, total = unmatched(these, those), sum(map(len, these.values()))
        for route in wrong:
            print(f"  {fault}: {route}")
        right = total - len(wrong)
        print(f"{title} {right / max(total, 1):.3f} ({right} of {total})")


def application(name):
    """`module:name`, or `module:factory()`."""
    module, _, attribute = name.partition(":")
    found = getattr(import_module(module), attribute.removesuffix("()") or "app")
    return found() if attribute.endswith("()") else found


def flask_routes(name):
    for rule in application(name).url_map.iter_rules():
        # Flask adds the rules for static files itself.
        if rule.endpoint.rpartition(".")[2] != "static":
            yield from ((method, rule.rule) for method in sorted(rule.methods or [ANY]))


def fastapi_routes(name):
    # Newer releases keep included routers whole, and flatten them on request.
    flattened = getattr(import_module("fastapi.routing"), "iter_route_contexts", iter)

    def walk(routes, prefix):
        for route in flattened(routes):
            endpoint = getattr(route, "endpoint", None)
            if endpoint is None:
                yield from walk(getattr(route, "routes", None) or (), prefix + (route.path or ""))
            # FastAPI adds the pages of its documentation itself.
            elif getattr(endpoint, "__module__", "") != "fastapi.applications":
                methods = sorted(getattr(route, "methods", None) or [ANY])
                yield from ((method, prefix + route.path) for method in methods)

    return walk(application(name).routes, "")


def django_routes(settings):
    os.environ["DJANGO_SETTINGS_MODULE"] = settings
    import_module("django").setup()

    def walk(patterns, prefix):
        for entry in patterns:
            path = prefix + str(entry.pattern).removeprefix("^")
            if hasattr(entry, "url_patterns"):
                # The admin site's routes are declared in Django, not in the application.
                if entry.app_name != "admin":
                    yield from walk(entry.url_patterns, path)
            # REST framework adds a twin with a format suffix to each route, and an index.
            elif not re.search("[<:]format>", path) and entry.name != "api-root":
                yield from ((method, path) for method in getattr(entry.callback, "actions", [ANY]))

    return walk(import_module("django.urls").get_resolver().url_patterns, "/")


LISTERS = {"flask": flask_routes, "fastapi": fastapi_routes, "django": django_routes}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("listing", type=Path, nargs="?")
    parser.add_argument("--path", action="append", default=[], help="only routes declared here")
    parser.add_argument("--list", nargs=2, metavar=("|".join(LISTERS), "IMPORT"))
    options = parser.parse_args()
    if options.list and options.list[0] in LISTERS:
        sys.path[0] = os.getcwd()
        with contextlib.redirect_stdout(sys.stderr):
            routes = list(LISTERS[options.list[0]](options.list[1]))
        print(json.dumps(routes, indent=0))
    elif options.listing:
        compare(options.folder, options.listing, options.path)
    else:
        parser.error("give a folder and a listing, or --list with a known framework")


if __name__ == "__main__":
    main()
