# After `make install`, switch these on with `.venv/bin/pre-commit install`.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: Lint
        entry: .venv/bin/ruff check --fix
        language: system
        types_or: [python, jupyter]
      - id: ruff-format
        name: Format
        entry: .venv/bin/ruff format
        language: system
        types_or: [python, jupyter]
      - id: mypy
        name: Types
        entry: .venv/bin/mypy
        language: system
        files: ^src/.*\.py$
        pass_filenames: false
      - id: lint-imports
        name: Import rules
        entry: .venv/bin/lint-imports
        language: system
        files: ^(src/.*\.py|pyproject\.toml)$
        pass_filenames: false
      - id: notebook-outputs
        name: No notebook outputs, which may show faces
        entry: '"output_type":'
        language: pygrep
        types: [jupyter]
