"""Cobra."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, ("go",), ("spf13/cobra", ".AddCommand(")),)
