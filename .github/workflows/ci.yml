name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install -c constraints.txt -e ".[dev,bullet]"
      - run: ruff check .
      - run: ruff format --check .
      - run: pyright

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -c constraints.txt -e ".[test]"
      # Elsewhere, the tests that need these are skipped.
      - name: Install Bullet and the outside judges
        if: runner.os == 'Linux' && matrix.python == '3.11'
        run: |
          python -m pip install -c constraints.txt -e ".[bullet]"
          grep -v '^#' .ci/npm-tools.txt | xargs npm install --prefix "$RUNNER_TEMP/node"
          echo "NODE_PATH=$RUNNER_TEMP/node/node_modules" >> "$GITHUB_ENV"
          "$CONDA/bin/conda" create --yes --prefix "$RUNNER_TEMP/tools" \
            --override-channels --channel conda-forge --file .ci/conda-tools.txt
          echo "$RUNNER_TEMP/tools/bin" >> "$GITHUB_PATH"
      - run: python -m pytest -n auto

  oldest-dependencies:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python tools/floors.py > floors.txt
      - run: python -m pip install -c floors.txt -e ".[test]"
      - run: python -m pytest -n auto

  action:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: python -m pip install .
        env:
          PIP_ONLY_BINARY: ":all:"
      - run: skatemod new "my kart" --template kart
      - id: mod
        uses: ./
        with:
          path: my kart
      - name: Check the ZIP
        shell: bash
        env:
          ZIP: ${{ steps.mod.outputs.zip }}
        run: skatemod check --strict "$ZIP"
