# After `pre-commit install`, every commit is checked first. See https://pre-commit.com.
repos:
  - repo: local
    hooks:
      - id: skatemod-check
        name: skatemod check
        entry: skatemod check --strict
        language: python
        additional_dependencies: ["@@source@@"]
        pass_filenames: false
        always_run: true
