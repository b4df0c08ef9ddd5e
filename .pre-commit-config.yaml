# Turn it on with `pre-commit install`. The tools are the project's own pins, so a hook and CI never disagree.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and import-linter
        entry: ./dev lint --fix
        language: system
        files: (\.py|^dev|^pyproject\.toml)$
        pass_filenames: false
