"""Only a static function of a source file is surely out of the reach of other programs."""

from theus.languages.exposure import Declared, ExposureRules


class CExposure(ExposureRules):
    def is_exposed(self, declared: Declared) -> bool:
        node = declared.node
        is_header = (node.path or "").rpartition(".")[2].lower().startswith(("h", "in"))
        is_static = node.kind == "function" and node.signature.startswith("static ")
        return is_header or not is_static or "__attribute__" in node.signature
