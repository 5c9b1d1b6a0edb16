"""What is `pub` is API, and so is all that implements a trait."""

import re

from theus.languages.exposure import Declared, ExposureRules


class RustExposure(ExposureRules):
    inert_marks = re.compile(r"#\[(?:derive|inline|must_use|doc|cold)\b")

    def is_exposed(self, declared: Declared) -> bool:
        node = declared.node
        above = reversed(declared.lines(node.path or "")[: node.start_line])
        block = next(
            (
                line
                for line in above
                if re.match(r"\s*(?:unsafe )?(?:impl|trait|pub trait)\b", line)
            ),
            "",
        )
        is_of_trait = node.kind == "method" and (
            " for " in block or "trait" in block or "{" not in block
        )
        return is_of_trait or node.kind == "macro" or node.signature.startswith(("pub ", "extern"))
