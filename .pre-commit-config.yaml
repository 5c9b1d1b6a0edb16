# The hooks use the project's own .venv, so they run the versions that CI runs.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and import-linter
        entry: python3 run.py lint
        language: system
        files: \.py$|^pyproject\.toml$
        pass_filenames: false
      - id: command-reference
        name: docs/commands.md matches the help
        entry: python3 run.py docs
        language: system
        files: ^theus/cli/|^docs/commands\.md$
        pass_filenames: false
