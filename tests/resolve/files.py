"""A repository held in memory, as the resolver sees one."""

from theus.extract.facts import extract
from theus.languages.registry import language_of


class Files:
    def __init__(self, texts):
        self.texts = texts
        self.facts = {p: extract(p, text, language_of(p, text)) for p, text in texts.items()}

    def paths(self):
        return self.texts.keys()

    def declarations(self, path):
        return self.facts[path].declarations

    def declaring(self, key):
        return sorted(path for path, facts in self.facts.items() if key in facts.declared)

    def text(self, path):
        return self.texts.get(path)
