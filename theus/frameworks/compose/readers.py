import posixpath
import re
from collections.abc import Iterator

from theus.entities.documents import Item, read_document
from theus.entities.environment import VariableRead, declare_variable, variables_in
from theus.entities.facts import At
from theus.entities.services import Service
from theus.entities.source import Source
from theus.frameworks.shell import Runs

_USUAL_NAME = re.compile(r"(?:^|[/._-])compose(?:[._-][^/]*)?\.ya?ml$", re.I)
_SERVICES = re.compile(r"""^["']?services["']?:""", re.M)
_TOP_KEYS = {
    *("version", "name", "include", "services", "networks", "volumes"),
    *("configs", "secrets", "models"),
}
_NAME = re.compile(r"[\w.-]+")
_VARIABLE = re.compile(r"\$(?:\$|\{?([A-Za-z_]\w*))")
_ENTRIES = ("main.py", "app.py", "manage.py", "server.js", "index.js", "main.go", "index.php")
# Services may share one large anchor, which each of them would walk.
_MAX_ITEMS = 200_000


def read(file: Source) -> None:
    if not _SERVICES.search(file.text):
        return
    losses, document = file.losses.copy(), read_document(file)
    if not _USUAL_NAME.search(file.path) and not _looks_like_compose(document):
        file.losses = losses
        return
    for name, line in _interpolated(list(document.walk())):
        file.add(VariableRead(At("", line, line), name))
    declared: dict[tuple[str, int], None] = {}
    walked = 0
    for name, service in document.get("services").entries.items():
        items = list(service.walk())
        if (walked := walked + len(items)) > _MAX_ITEMS:
            file.lose(f"its services come to more than {_MAX_ITEMS} values")
            break
        if _NAME.fullmatch(name) and service.entries:
            given = variables_in(service.get("environment"))
            given += variables_in(service.get("build", "args"))
            declared |= dict.fromkeys(given)
            file.add(_service(file, name, service, [*given, *_interpolated(items)]))
    for name, line in declared:
        declare_variable(file, name, line)


def _looks_like_compose(document: Item) -> bool:
    services = document.get("services").entries.values()
    return all(key in _TOP_KEYS or key.startswith("x-") for key in document.entries) and any(
        service.get("image").text or service.get("build") for service in services
    )


def _interpolated(items: list[Item]) -> Iterator[tuple[str, int]]:
    for item in items:
        yield from ((name, item.line) for name in _VARIABLE.findall(item.text) if name)


def _service(file: Source, name: str, service: Item, variables: list[tuple[str, int]]) -> Service:
    build, image = service.get("build"), service.get("image").text
    context = build.text or build.get("context").text or "."
    folder = file.place(context) if build and not re.search(r"[:$]", context) else 0
    runs, recipes, entries, origin = Runs(file), [], [], ""
    if folder:
        home = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), context))
        origin, named = f"built from {home}/", build.get("dockerfile").text
        recipes = [named] if named else ["Dockerfile", "Containerfile", "dockerfile"]
        entries = list(_ENTRIES)
        for command in (service.get("entrypoint"), service.get("command")):
            if command.text:
                runs.read(command.text, context)
            else:
                runs.read_words([word.text for word in command.items], context)
    elif image:
        # The default in `${TAG:-1}` is a variable's value.
        origin = "from image " + re.sub(r"(\$\{\w+)[:?+-].*", r"\1}", image[:200], flags=re.S)
    listed = (each.text or each.get("path").text for each in service.get("env_file").items)
    return Service(
        service.at,
        name,
        is_override="override" in posixpath.basename(file.path),
        folder=folder,
        origin=origin,
        recipes=[file.place(posixpath.join(context, each)) for each in recipes],
        runs=runs.files,
        usual_entries=[file.place(posixpath.join(context, each)) for each in entries],
        variable_files=[file.place(path) for path in listed if path],
        variables=variables,
        dependencies=list(_dependencies(service)),
    )


def _dependencies(service: Item) -> Iterator[tuple[str, int]]:
    for key in ("depends_on", "links", "volumes_from"):
        for item in service.get(key).items:
            yield from ((name, entry.line) for name, entry in item.entries.items())
            yield item.text.partition(":")[0], item.line
    extends, network = service.get("extends"), service.get("network_mode")
    yield extends.text or extends.get("service").text, extends.line
    if network.text.startswith("service:"):
        yield network.text.removeprefix("service:"), network.line
