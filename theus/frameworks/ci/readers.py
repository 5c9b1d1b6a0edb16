import re

from theus.entities.documents import read_documents
from theus.entities.environment import declare_variable, variables_in
from theus.entities.source import Source

# Where each system sets variables. The same key elsewhere, as in a matrix, sets none.
_GITHUB = (
    "env jobs.*.env jobs.*.steps.*.env jobs.*.container.env jobs.*.services.*.env"
    " runs.env runs.steps.*.env"
)
_GITLAB = "variables *.variables *.rules.*.variables *.services.*.variables *.parallel.matrix"
_CIRCLE = (
    "jobs.*.environment jobs.*.docker.*.environment jobs.*.steps.*.run.environment"
    " executors.*.environment executors.*.docker.*.environment commands.*.steps.*.run.environment"
)
_EXPORT = re.compile(
    r"""[\s-]*+(?:run:\s*+)?echo\s++["']?(?:export )?(\w+)(?:=|<<)"""
    r""".*>>\s*+"?\$\{?(?:GITHUB|BASH)_ENV"""
)


def read(file: Source) -> None:
    if ".circleci/" in file.path:
        places = _CIRCLE
    else:
        is_gitlab = ".gitlab/" in file.path or ".gitlab-ci" in file.path
        places = _GITLAB if is_gitlab else _GITHUB
    found: dict[tuple[str, int], None] = {}
    for document in read_documents(file):
        for place in places.split():
            for block in document.select(place):
                found |= dict.fromkeys(variables_in(block))
    for number, line in enumerate(file.text.split("\n"), 1):
        if "_ENV" in line and (export := _EXPORT.match(line)):
            found[export[1], number] = None
    for name, number in found:
        declare_variable(file, name, number)
