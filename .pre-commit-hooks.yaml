# Hooks for users of pre-commit; docs/ci.md has the set-up. Each looks at the whole repository,
# since deleting a file or editing another can make a note stale.
- id: theus-memory-check
  name: team notes match the code
  entry: theus memory check --scope team
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]

- id: theus-index
  name: every file can be indexed
  entry: theus index --strict
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
