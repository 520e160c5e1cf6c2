"""The npm packages that judge our glTF work: the Khronos validator and meshoptimizer."""

import json
import subprocess

from .shared import missing, program

_VALIDATE = """
const validator = require("gltf-validator"), fs = require("fs");
Promise.all(input.map(async path => {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)));
  return report.issues.messages.filter(m => m.severity === 0).map(m => `${m.code} ${m.pointer}`);
})).then(answer);
"""


def run_node(script, given):
    """Run JavaScript that reads `input` and calls `answer`. Packages come from NODE_PATH."""
    prelude = (
        'const input = JSON.parse(require("fs").readFileSync(0, "utf8"));'
        "const answer = value => console.log(JSON.stringify(value));"
    )
    done = subprocess.run(
        [program("node"), "-e", prelude + script],
        input=json.dumps(given),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    if "Cannot find module" in done.stderr:
        missing("needs the packages of .ci/npm-tools.txt on NODE_PATH")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def validator_errors(*paths):
    return [error for errors in run_node(_VALIDATE, [str(p) for p in paths]) for error in errors]
