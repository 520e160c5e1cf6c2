name: skatemod
description: Check, simulate, test and pack a Lua mod for skate-3-rust-engine.

inputs:
  path:
    description: The mod's folder.
    default: "."
  strict:
    description: Whether a warning of `check` fails the run.
    default: "true"
  test:
    description: Whether to run the mod's tests. A mod with no tests fails them.
    default: "true"
  pack:
    description: Whether to write the ZIP. A mod that relies on a stand-in cannot be packed.
    default: "true"
  source:
    description: Where pip gets skatemod. By default, the revision that this action comes from.
    default: ""
  python-version:
    description: The Python that runs skatemod. The job's own is left as it is.
    default: "3.12"

outputs:
  zip:
    description: The path of the packed mod.
    value: ${{ steps.pack.outputs.zip }}
  fingerprint:
    description: The game's fingerprint of the packed mod, on Linux and macOS.
    value: ${{ steps.pack.outputs.fingerprint }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    # Inputs reach the scripts through the environment, where they cannot become code.
    - id: install
      name: Install skatemod
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SOURCE: ${{ inputs.source || github.action_path }}
      run: |
        home="$RUNNER_TEMP/skatemod"
        if [ "$RUNNER_OS" = Windows ]; then bin="$home/Scripts"; else bin="$home/bin"; fi
        "$PYTHON" -m venv "$home"
        "$bin/python" -m pip install --quiet -- "$SOURCE"
        echo "bin=$bin" >> "$GITHUB_OUTPUT"

    - name: Check, simulate and test
      shell: bash
      env:
        BIN: ${{ steps.install.outputs.bin }}
        MOD: ${{ inputs.path }}
        STRICT: ${{ inputs.strict }}
        TEST: ${{ inputs.test }}
      run: |
        flags=(--format github)
        if [ "$STRICT" != false ]; then flags+=(--strict); fi
        "$BIN/skatemod" check "${flags[@]}" -- "$MOD"
        "$BIN/skatemod" sim -- "$MOD"
        if [ "$TEST" != false ]; then "$BIN/skatemod" test --coverage -- "$MOD"; fi

    - id: pack
      name: Pack
      if: inputs.pack != 'false'
      shell: bash
      env:
        BIN: ${{ steps.install.outputs.bin }}
        MOD: ${{ inputs.path }}
      run: |
        "$BIN/skatemod" pack --format json -- "$MOD" | tee "$RUNNER_TEMP/skatemod-pack.json"
        "$BIN/python" -X utf8 -c '
        import json, sys
        sys.stdout.reconfigure(newline="\n")
        packed = json.load(sys.stdin)
        print("zip=" + packed["path"], "fingerprint=" + packed["fingerprint"], sep="\n")
        ' < "$RUNNER_TEMP/skatemod-pack.json" >> "$GITHUB_OUTPUT"
