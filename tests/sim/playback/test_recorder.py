import pytest

from skatemod.base.errors import SkatemodError
from skatemod.project.mod import open_mod
from skatemod.sim.playback.recorder import write_recorder
from skatemod.validators.check import check_mod
from support.mods import write_mod
from support.recordings import logged, play, record, recording_copy
from support.stand_in_game import game_output


def each_tick(folder, body, before="", **more):
    lua = f"local n = 0 {before}\nreturn {{ on_fixed_update = function()\nn = n + 1\n{body}\nend }}"
    return write_mod(folder / "mod", lua, **more)


def own_log(session):
    texts = (entry["text"] for entry in session.journal.as_dicts("log"))
    return [text for text in texts if not text.startswith("@skatemod")]


def test_random_numbers_and_the_order_of_pairs_repeat(tmp_path):
    body = """if n == 2 then math.randomseed() end
    for key in pairs({ z = 1, a = 1, m = 1, k = 1, 5 }) do
      sdk.log(key .. math.random(1 << 40))
    end"""
    mod = each_tick(tmp_path, body)
    text, session = game_output(recording_copy(mod), ticks=3, seed=7, options={"pairs_order": 3})
    (log := tmp_path / "game.log").write_text(text, encoding="utf-8")

    result = play(mod, log)

    assert logged(result) == own_log(session)
    assert len(result.log) == 15
    assert result.comparison["first_difference"] is None


def test_a_mod_may_use_every_command_slot(tmp_path):
    mod = each_tick(tmp_path, 'for i = 1, 128 do sdk.ui.text("row", "tick " .. n) end')

    result = play(mod, record(mod, ticks=5))

    assert (result.comparison["ticks"], result.comparison["first_difference"]) == (5, None)


def test_a_recorder_without_room_stops_and_says_so(tmp_path):
    lua = """local n, long = 0, ("x"):rep(1000)
    local function fill() for i = 1, n <= 5 and 128 or 0 do sdk.log(long) end end
    return { on_fixed_update = function() n = n + 1 fill() end, on_ui_update = fill }"""
    mod = write_mod(tmp_path / "mod", lua)

    result = play(mod, record(mod, ticks=14))

    assert result.comparison["first_difference"] is None
    assert result.comparison["ticks"] == 4  # each tick adds a quarter of the 1 MiB that may wait
    assert any("stopped early" in note for note in result.approximated)


def test_a_call_too_large_to_record_is_left_out_and_named(tmp_path):
    before = "local points = {} for i = 1, 900 do points[i] = { i, i % 7, 0 } end"
    body = """sdk.graphics.mesh_buffer("m")
    sdk.graphics.mesh_buffer_write("m", { positions = points, indices = { 0, 1, 2 } })
    sdk.log("still recorded")"""
    mod = each_tick(tmp_path, body, before)

    result = play(mod, record(mod, ticks=2))

    assert (result.errors, result.comparison["first_difference"]) == ([], None)
    assert any("2 calls were too large" in note for note in result.approximated)


def test_awkward_values_arrive_exactly(tmp_path):
    body = r"""sdk.log('a "b" \\ ;|@skatemod é 🛹\n\1')
    sdk.log("\1nan")
    sdk.net.publish("v", { whole = 3, real = 3.0, small = -1e-30, big = 1 << 62,
      list = { 0.1, {} } })
    local v = sdk.net.read(sdk.net.info().local_id, "v")
    if v then sdk.log(("%s %s %q %s"):format(v.whole, v.real, v.small, v.big)) end"""
    mod = each_tick(tmp_path, body)

    result = play(mod, record(mod, ticks=3))

    assert result.comparison["first_difference"] is None
    assert not any(note.startswith("recording") for note in result.approximated)
    assert logged(result) == own_log(game_output(mod, ticks=3)[1])


def test_the_snapshot_is_logged_before_the_mod_changes_it(tmp_path):
    body = "local at = sdk.player.read().position at[2] = at[2] + 1 sdk.log(tostring(at[2]))"
    mod = each_tick(tmp_path, body)

    assert logged(play(mod, record(mod, ticks=2))) == ["1.0", "1.0"]


@pytest.mark.parametrize(
    ("lua", "error"),
    [
        ("{ on_update = function() end }", None),
        ("return {} -- no line end", None),
        ("return { helper = function() end }", "Unknown callback or non-function: helper"),
        ("return { on_update = 5 }", "Unknown callback or non-function: on_update"),
        ("return 5", "must return a table"),
    ],
)
def test_the_copy_loads_if_and_only_if_the_mod_does(tmp_path, lua, error):
    session = game_output(recording_copy(write_mod(tmp_path / "mod", lua)), ticks=1)[1]

    messages = [entry.message for entry in session.journal.errors]
    assert [error in message for message in messages] == ([True] if error else [])


@pytest.mark.parametrize(("api", "build"), [(1, "api1"), (2, "api2"), (2, "api2-late")])
def test_the_recorder_alone_is_clean(tmp_path, api, build):
    report = check_mod(recording_copy(each_tick(tmp_path, "", api=api)), game=build)

    assert [d.code for d in report.diagnostics if d.severity != "note"] == []


def test_a_copy_replaces_only_an_earlier_copy(tmp_path):
    mod, other = open_mod(write_mod(tmp_path / "mod")), write_mod(tmp_path / "other", "-- mine")
    assert write_recorder(mod, tmp_path / "copy") == write_recorder(mod, tmp_path / "copy")

    for folder, words in [(other, "no recording copy"), (mod.path / "copy", "inside the mod")]:
        with pytest.raises(SkatemodError, match=words):
            write_recorder(mod, folder)
    with pytest.raises(SkatemodError, match="a recording copy already"):
        write_recorder(open_mod(tmp_path / "copy"), tmp_path / "twice")
    assert (other / "main.lua").read_bytes() == b"-- mine"


def test_an_entry_with_no_room_for_the_recorder_is_refused(tmp_path):
    with pytest.raises(SkatemodError, match="over the game's limit"):
        recording_copy(write_mod(tmp_path / "mod", "return {} --" + "x" * 255_000))
