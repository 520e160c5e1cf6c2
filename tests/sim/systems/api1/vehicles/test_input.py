import pytest

from support.sim import logged, play

REPORT = """return { on_fixed_update = function()
    local shown = {}
    for name, value in pairs(sdk.vehicle.input()) do
        if value and value ~= 0 then
            shown[#shown + 1] = value == true and name or string.format("%s=%.2f", name, value)
        end
    end
    sdk.log(table.concat(shown, " "))
end }"""


def input_seen(tmp_path, held, build="api1"):
    game = play(tmp_path, REPORT, api=1, game=build)
    for name, value in held.items():
        game.input.hold(name, value)
    game.step()
    return logged(game)[0]


@pytest.mark.parametrize(
    ("held", "seen"),
    [
        ({}, ""),
        ({"KeyW": 1, "KeyA": 1}, "steering=1.00 throttle=1.00"),
        ({"KeyS": 1, "KeyD": 1}, "steering=-1.00 throttle=-1.00"),
        ({"KeyW": 1, "PadRT": 1}, "throttle=1.00"),
        ({"KeyW": 1, "PadLT": 0.4}, "throttle=0.60"),
        ({"PadLeftX": 0.14}, ""),
        ({"PadLeftX": 0.16}, "steering=-0.16"),
        ({"Space": 1, "ShiftLeft": 1, "KeyE": 1}, "brake=1.00 handbrake interact"),
        ({"PadA": 1}, "brake=1.00 pad_buttons=4096.00"),
        ({"PadB": 1, "PadY": 1}, "handbrake interact pad_buttons=40960.00"),
        ({"ArrowUp": 1}, ""),
    ],
)
def test_keys_and_pad_become_driving_input(tmp_path, held, seen):
    assert input_seen(tmp_path, held) == seen


def test_later_builds_add_their_own_axes(tmp_path):
    held = {"ArrowUp": 1, "KeyJ": 1, "KeyZ": 1}

    assert input_seen(tmp_path, held, "api1-tyres") == "pitch=1.00"
    assert input_seen(tmp_path, held, "api1-bikes") == "lean=1.00 pitch=1.00 trick_a weight=-1.00"


def test_the_driving_keys_count_as_polled_only_once_the_input_is_read(tmp_path):
    reader, idler = play(tmp_path / "a", REPORT, api=1), play(tmp_path / "b", "return {}", api=1)
    reader.step()
    idler.step()

    assert {"KeyW", "KeyE"} <= set(reader.input.polled)
    assert not idler.input.polled
