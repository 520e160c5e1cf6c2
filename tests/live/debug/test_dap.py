import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pytest

from skatemod.live.debug.dap import Adapter
from skatemod.live.debug.dap_arguments import Launch
from skatemod.live.debug.dap_stream import DapStream
from skatemod.live.debug.extension import extension_package
from skatemod.templates.scaffold import create_mod, template_files
from support.inspection import counting_mod
from support.khronos import run_node


def test_microsoft_s_client_steps_back_a_tick_in_the_car_template(tmp_path):
    mod, starter = tmp_path / "mon modé", tmp_path / "adapter.py"
    create_mod(mod, "car")
    starter.write_text("from skatemod.cli.main import run\nrun(['dap'])", encoding="utf-8")
    module = mod / "src" / "buttons.lua"
    line = module.read_text(encoding="utf-8").splitlines().index("  held = {") + 1
    given = {"python": sys.executable, "starter": starter, "mod": mod, "module": module}

    seen = run_node(
        Path(__file__).with_name("dap_session.js").read_text(encoding="utf-8"),
        {name: str(value) for name, value in given.items()} | {"line": line},
    )

    assert (seen["breakpoint"]["verified"], seen["breakpoint"]["line"]) == (True, line)
    assert seen["stops"] == [
        {"tick": 6, "line": line, "summon": "true"},
        {"tick": 5, "line": line, "summon": "false", "reason": "step"},
        {"tick": 5, "line": line + 1, "summon": "false", "reason": "step"},
        {"tick": 5, "line": line, "summon": "false", "reason": "step"},
        {"tick": 4, "line": line, "summon": "false", "reason": "breakpoint"},
    ]
    assert seen["evaluated"] == '"absent"'
    assert seen["refused"].startswith("cannot evaluate `1 +`")
    assert "[tick 5] summon was false\n[tick 6] summon was true\n" in seen["output"]
    assert (seen["atTick"], seen["exitCode"]) == ("Paused at tick 7", 0)


def responses_to(*requests):
    """What an adapter answers before its input ends."""
    incoming, outgoing = io.BytesIO(), io.BytesIO()
    for command, arguments in requests:
        DapStream(io.BytesIO(), incoming).send({"command": command, "arguments": arguments})
    Adapter(DapStream(io.BytesIO(incoming.getvalue()), outgoing)).serve()
    messages = map(json.loads, re.split(rb"Content-Length: \d+\r\n\r\n", outgoing.getvalue())[1:])
    return [message for message in messages if message["type"] == "response"]


@pytest.mark.parametrize(
    ("command", "arguments", "message"),
    [
        ("launch", {}, "missing required field `mod`"),
        ("launch", {"mod": "absent"}, "absent does not exist"),
        ("launch", {"mod": ".", "press": "F10@5"}, "Expected `array`, got `str` - at `$.press`"),
        ("launch", {"mod": ".", "press": ["F10"]}, "cannot read the press"),
        ("stackTrace", {"threadId": 1}, "not paused"),
        ("stepBack", {}, "not paused"),
        ("attach", {}, "does not support the request 'attach'"),
    ],
)
def test_a_request_that_cannot_be_served_is_explained(command, arguments, message):
    refusal, later = responses_to((command, arguments), ("threads", {}))

    assert (refusal["success"], later["success"]) == (False, True)
    assert message in refusal["message"]


def test_breakpoints_count_lines_as_the_editor_does_and_only_in_the_mod_s_code(tmp_path):
    mod = counting_mod(tmp_path)

    def at(file, line):
        return "setBreakpoints", {
            "source": {"path": str(mod / file)},
            "breakpoints": [{"line": line}],
        }

    *_, moved, elsewhere = responses_to(
        ("initialize", {"linesStartAt1": False}),
        ("launch", {"mod": str(mod)}),
        at("src/main.lua", 4),
        at("tests/a_test.lua", 1),
    )

    assert moved["body"]["breakpoints"][0]["line"] == 6
    assert "the mod runs no code from" in elsewhere["body"]["breakpoints"][0]["message"]


def test_input_that_is_not_the_protocol_is_exit_2():
    command = [sys.executable, "-m", "skatemod.cli", "dap"]

    done = subprocess.run(command, input=b"hello\n", capture_output=True)

    assert (done.returncode, done.stdout) == (2, b"")
    assert b"use `skatemod debug`" in done.stderr


def test_the_packed_extension_starts_the_adapter(cli, tmp_path):
    assert cli("dap", "--pack-extension", tmp_path / "debug.vsix").code == 0
    assert cli("dap", "--pack-extension", tmp_path / "debug.vsix").code == 0
    with zipfile.ZipFile(tmp_path / "debug.vsix") as archive:
        package = json.loads(archive.read("extension/package.json"))
        identity = ElementTree.fromstring(archive.read("extension.vsixmanifest")).find(
            ".//{*}Identity"
        )
        script = archive.read(f"extension/{package['main'][2:]}").decode()
    editor = """
    const seen = { commands: [] }, extension = {};
    const vscode = {
      debug: { registerDebugAdapterDescriptorFactory(type, factory) {
        seen[type] = factory.createDebugAdapterDescriptor({}).call;
      } },
      commands: { registerCommand: (name) => seen.commands.push(name) },
      workspace: { getConfiguration: () => ({ get: () => "skatemod" }) },
      DebugAdapterExecutable: class { constructor(...call) { this.call = call.slice(0, 2); } },
    };
    new Function("require", "exports", input)(() => vscode, extension);
    extension.activate({ subscriptions: [] });
    answer(seen);"""

    seen = run_node(editor, script)

    assert (identity.get("Id"), identity.get("Version")) == (package["name"], package["version"])
    assert seen[package["contributes"]["debuggers"][0]["type"]] == ["skatemod", ["dap"]]
    assert set(seen["commands"]) == {each["command"] for each in package["contributes"]["commands"]}


def test_the_extension_and_new_mods_use_the_keys_that_launch_takes():
    package = zipfile.ZipFile(io.BytesIO(extension_package())).read("extension/package.json")
    described = json.loads(package)["contributes"]["debuggers"][0]["configurationAttributes"]
    taken = {field.encode_name for field in msgspec.structs.fields(Launch)}

    assert set(described["launch"]["properties"]) == taken - {"noDebug"}
    for settings in json.loads(template_files("basic", "a")[".vscode/launch.json"])[
        "configurations"
    ]:
        assert set(settings) - taken == {"type", "request", "name"}
