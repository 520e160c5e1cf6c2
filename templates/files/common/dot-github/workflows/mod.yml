# Checks, simulates, tests and packs the mod. The ZIP is in each run's artifacts.
name: "@@id@@"

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  # Where pip gets skatemod, such as git+https://github.com/OWNER/skatemod@TAG.
  SKATEMOD_SOURCE: "@@source@@"

jobs:
  mod:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install skatemod
        run: |
          if [[ $SKATEMOD_SOURCE == "<"* ]]; then
            echo "::error::Fill in SKATEMOD_SOURCE in .github/workflows/mod.yml"
            exit 1
          fi
          python -m pip install "$SKATEMOD_SOURCE"
      - run: skatemod check --strict --format github
      - run: skatemod sim --strict
      - run: skatemod test --strict --coverage
      - run: skatemod pack
      - uses: actions/upload-artifact@v7
        with:
          # GitHub wraps an artifact in a ZIP of its own: the game needs the one inside.
          name: "@@id@@-unzip-once"
          path: dist/*.zip
          if-no-files-found: error
