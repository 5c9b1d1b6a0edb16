from theus.entities.environment import Variable
from theus.entities.facts import At
from theus.entities.source import Source
from theus.text.secrets import env_names, is_env_file


def read(file: Source) -> None:
    if is_env_file(file.path):
        for name, line in env_names(file.text):
            file.add(Variable(At("", line, line), name))
