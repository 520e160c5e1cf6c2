"""GitHub cannot run here, so workflows are linted, and their scripts run in a shell."""

import os
import shlex
import shutil
import subprocess
import sysconfig
from itertools import cycle
from pathlib import Path

import pytest
import yaml
from pre_commit.clientlib import load_config, load_manifest

from skatemod.project.mod import open_mod
from skatemod.templates.scaffold import create_mod, template_files, template_names
from support.mods import write_mod
from support.shared import REPOSITORY, program

WORKFLOW = ".github/workflows/mod.yml"
SCRIPTS = sysconfig.get_path("scripts")
needs_bash = pytest.mark.skipif(os.name == "nt", reason="`bash` may be WSL's there")


def actionlint(*files, cwd=REPOSITORY):
    command = [program("actionlint"), *files]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    return done.returncode, done.stdout + done.stderr


def bash(script, cwd, **variables):
    command = [program("bash"), "-eo", "pipefail", "-c", script]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", check=False
    )


def test_every_templates_workflow_passes_actionlint(tmp_path):
    titles = ["true", "1.0", "${{ secrets.X }}", 'a": b # c', "é\nrun: x", "- [a", "*a"]
    for template, title in zip(template_names(), cycle(titles)):
        workflow = template_files(template, title, 'git+https://h.test/"$(s)')[WORKFLOW]
        assert isinstance(yaml.safe_load(workflow)["name"], str)
        assert b"${{" not in workflow
        (tmp_path / f"{template}.yml").write_bytes(workflow)
    (tmp_path / "unfilled.yml").write_bytes(template_files("basic", "a")[WORKFLOW])

    assert actionlint(*tmp_path.iterdir()) == (0, "")


def test_our_own_workflow_and_its_use_of_the_action_pass_actionlint(tmp_path):
    shutil.copytree(REPOSITORY / ".github", tmp_path / ".github")
    shutil.copy(REPOSITORY / "action.yml", tmp_path)
    (tmp_path / ".git").mkdir()
    jobs = yaml.safe_load((tmp_path / ".github/workflows/ci.yml").read_bytes())["jobs"]

    assert actionlint(cwd=tmp_path) == (0, "")
    systems = {name.partition("-")[0] for name in jobs["test"]["strategy"]["matrix"]["os"]}
    assert systems == {"ubuntu", "windows", "macos"}


def test_the_actions_steps_pass_actionlint(tmp_path):
    """actionlint reads only workflows, so the steps are put into one with the same inputs."""
    action = yaml.safe_load((REPOSITORY / "action.yml").read_bytes())
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    job = {
        "runs-on": "ubuntu-latest",
        "outputs": {name: output["value"] for name, output in action["outputs"].items()},
        "steps": action["runs"]["steps"],
    }
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    (tmp_path / "action.yml").write_text(yaml.safe_dump(workflow), encoding="utf-8")

    assert actionlint(tmp_path / "action.yml") == (0, "")


def test_a_new_mod_passes_its_workflows_commands(cli, tmp_path, monkeypatch):
    create_mod(tmp_path)
    monkeypatch.chdir(tmp_path)
    steps = yaml.safe_load(Path(WORKFLOW).read_bytes())["jobs"]["mod"]["steps"]
    commands = [shlex.split(s["run"])[1:] for s in steps if s.get("run", "").startswith("skatemod")]

    codes = {command[0]: cli(*command).code for command in commands}

    assert codes == {"check": 0, "sim": 0, "test": 0, "pack": 0}
    assert len(list(tmp_path.glob(steps[-1]["with"]["path"]))) == 1


@needs_bash
def test_a_workflow_that_is_not_filled_in_says_so(tmp_path):
    workflow = yaml.safe_load(template_files("basic", "a", "<URL of skatemod>")[WORKFLOW])
    (step,) = (s for s in workflow["jobs"]["mod"]["steps"] if s.get("name") == "Install skatemod")

    done = bash(step["run"], tmp_path, **workflow["env"])

    assert (done.returncode, done.stdout.startswith("::error::Fill in")) == (1, True)


def run_action(folder, **inputs):
    """The steps after the installation. Returns their exit code and the action's outputs."""
    action = yaml.safe_load((REPOSITORY / "action.yml").read_bytes())
    values = {name: inputs.get(name, spec["default"]) for name, spec in action["inputs"].items()}
    context = {f"${{{{ inputs.{name} }}}}": value for name, value in values.items()}
    context["${{ steps.install.outputs.bin }}"] = SCRIPTS
    outputs = folder / "outputs"
    outputs.touch()
    for step in action["runs"]["steps"][2:]:
        variables = {name: context[value] for name, value in step["env"].items()}
        done = bash(step["run"], folder, RUNNER_TEMP=folder, GITHUB_OUTPUT=outputs, **variables)
        if done.returncode:
            break
    lines = outputs.read_text(encoding="utf-8").splitlines()
    return done.returncode, dict(line.split("=", 1) for line in lines)


@needs_bash
def test_the_action_gives_the_zip_and_its_fingerprint(tmp_path):
    create_mod(tmp_path / "-my $(möd)")

    code, outputs = run_action(tmp_path, path="-my $(möd)")

    assert code == 0
    assert outputs["fingerprint"] == str(open_mod(tmp_path / outputs["zip"]).fingerprint())


@needs_bash
@pytest.mark.parametrize(
    ("inputs", "code"),
    [({}, 1), ({"strict": "false"}, 2), ({"strict": "false", "test": "false"}, 0)],
)
def test_the_action_fails_on_a_warning_or_no_tests_unless_told(tmp_path, inputs, code):
    write_mod(tmp_path / "mod", "{}")

    assert run_action(tmp_path, path="mod", **inputs)[0] == code


def test_both_pre_commit_hooks_are_valid_and_stop_a_broken_mod(cli, tmp_path, monkeypatch):
    create_mod(tmp_path)
    monkeypatch.chdir(tmp_path)
    hooks = [
        *load_manifest(str(REPOSITORY / ".pre-commit-hooks.yaml")),
        *load_config(".pre-commit-config.yaml")["repos"][0]["hooks"],
    ]
    commands = [[*shlex.split(hook["entry"])[1:], *hook["args"]] for hook in hooks]

    assert [cli(*command).code for command in commands] == [0, 0]
    Path("main.lua").unlink()
    assert [cli(*command).code for command in commands] == [1, 1]
