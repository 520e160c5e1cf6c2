import pytest

from skatemod.base.errors import SkatemodError
from skatemod.live.debug.debugger import Debugger
from skatemod.live.debug.messages import Breakpoints, ListVariables, Motion
from skatemod.sim.run.request import RunRequest
from support.inspection import counting_mod, run, without_memory
from support.mods import write_mod

MAIN, COUNTER = "src/main.lua", "src/counter.lua"


@pytest.fixture
def mod(tmp_path):
    return counting_mod(tmp_path)


@pytest.fixture
def printed():
    return []


@pytest.fixture
def debug(mod, printed):
    opened = []

    def open_debugger(*places, path=mod, **request):
        opened.append(Debugger(path, RunRequest(**request), printed.append))
        set_breakpoints(opened[-1], *places)
        return opened[-1]

    yield open_debugger
    for debugger in opened:
        debugger.close()


def set_breakpoints(debugger, *places):
    places = [(place,) if isinstance(place, str) else place for place in places]
    points = [debugger.mod.named_breakpoint(n, *place)[0] for n, place in enumerate(places, 1)]
    debugger.breakpoints = Breakpoints(tuple(points))


def where(stop):
    return stop.tick, stop.frames[0].file, stop.frames[0].line


def variables(debugger, *which):
    return {each.name: each.text for each in debugger.variables(ListVariables(*which))}


def test_stepping_in_over_and_out(debug):
    debugger = debug("main.lua:7", ticks=3)
    motions = ["next", "step", "next", "out", "next", "next", "next", "tick"]

    stops = [debugger.start(), *(debugger.go(Motion(motion)) for motion in motions)]

    assert [*map(where, stops)] == [
        *[(1, MAIN, 7), (1, MAIN, 8), (1, COUNTER, 5), (1, COUNTER, 6), (1, MAIN, 9)],
        *[(1, MAIN, 10), (1, MAIN, 14), (2, MAIN, 7), (3, MAIN, 7)],
    ]
    assert [frame.name for frame in stops[2].frames] == ["counter.add", "on_fixed_update"]
    assert [stop.reason for stop in stops[:2]] == ["breakpoint", "step"]


def test_stepping_over_a_tail_call_does_not_enter_it(debug, tmp_path):
    lua = """local function inner()
      return 1
    end
    local function outer()
      return inner()
    end
    local value = outer()
    return {}"""
    debugger = debug("outer", path=write_mod(tmp_path / "tail", lua), ticks=0)

    assert where(debugger.start()) == (0, "main.lua", 5)
    assert where(debugger.go(Motion.STEP_OVER)) == (0, "main.lua", 8)


def test_variables_and_expressions_in_each_frame(debug):
    debugger = debug(("counter.lua:7", "before == 20"), ticks=5)

    assert where(debugger.start()) == (3, COUNTER, 7)
    assert variables(debugger, "locals", 1) == {"amount": "10", "before": "20"}
    assert variables(debugger, "upvalues", 2)["ticks"] == "3"
    assert variables(debugger, "globals") == {"title": '"demo"'}
    history = debugger.evaluate("history")
    assert variables(debugger, "fields", history.reference) == {"[1]": "0", "[2]": "10"}
    assert debugger.evaluate("ticks * 2", frame=2).text == "6"
    with pytest.raises(SkatemodError, match="attempt to index a nil value"):
        debugger.evaluate("absent.x")


def test_going_back_shows_earlier_values(debug):
    debugger = debug(("main.lua:9", "ticks % 3 == 0"), ticks=20)
    debugger.start()
    assert where(debugger.go(Motion.CONTINUE)) == (6, MAIN, 9)

    def go(motion):
        return *where(debugger.go(motion)), debugger.evaluate("require('counter').value").text

    assert go(Motion.BACK_A_TICK) == (5, MAIN, 9, "50")
    assert go(Motion.STEP_BACK) == (5, MAIN, 8, "40")
    assert go(Motion.REVERSE) == (3, MAIN, 9, "30")
    assert go(Motion.CONTINUE) == (6, MAIN, 9, "60")


def test_going_back_finds_a_breakpoint_that_was_set_afterwards(debug):
    debugger = debug("tick 8", ticks=9)
    assert where(debugger.start()) == (8, MAIN, 7)
    assert where(debugger.go(Motion.STEP_BACK)) == (7, MAIN, 14)

    set_breakpoints(debugger, ("counter.add", "counter.value < 25"))
    found = debugger.go(Motion.REVERSE)

    assert (where(found), found.reason, found.hit) == ((3, COUNTER, 5), "breakpoint", (1,))


def test_an_error_stops_with_its_locals_and_can_be_stepped_back_from(debug):
    debugger = debug(ticks=5, press=["KeyE@2"])

    stop = debugger.start()

    assert (stop.reason, where(stop)) == ("exception", (2, MAIN, 12))
    assert "attempt to index a nil value (field 'missing')" in stop.text
    assert debugger.evaluate("position.list[2] + total").text == "23"
    assert where(debugger.go(Motion.STEP_BACK)) == (2, MAIN, 12)
    # Line 12 did not run in tick 1, so this goes to the tick's start.
    assert where(debugger.go(Motion.BACK_A_TICK)) == (1, MAIN, 7)
    assert debugger.go(Motion.CONTINUE).reason == "exception"
    assert debugger.go(Motion.CONTINUE).errors[0]["line"] == 12


def test_a_command_that_the_game_refuses_stops_at_its_line(debug, tmp_path):
    lua = (
        "kept = 4\nreturn { on_load = function()\nsdk.graphics.mesh('m', {path = 'no.glb'})\nend }"
    )
    debugger = debug(path=write_mod(tmp_path / "refused", lua), ticks=2)

    stop = debugger.start()

    assert (stop.reason, stop.frames[0].line) == ("exception", 3)
    assert debugger.evaluate("kept").text == "4"


def test_debugging_leaves_the_run_as_it_is(debug, mod, printed):
    meddling = ("counter.lua:6", "counter.add(5) > 0", "was {before}, {title} {{1, 2}}")
    debugger = debug(meddling, "tick 90", ticks=100)
    debugger.start()
    debugger.evaluate("counter.add(1), sdk.log('unseen')")

    result = debugger.go(Motion.CONTINUE)

    assert without_memory(result) == without_memory(run(mod, 100)[0])
    assert (len(printed), printed[1]) == (100, "[tick 2] was 10, demo {1, 2}")


def test_a_test_is_debugged_across_its_games_and_players(debug, mod):
    script = mod / "race_test.lua"
    body = "game:run(2) game:start() game:run(1) game:join() game:run(1)"
    script.write_text(f"it('a', function(game) {body} end)", encoding="utf-8")
    debugger = debug(("main.lua:8", "ticks == 1"), scenario=script)

    stops = [debugger.start(), *map(debugger.go, [Motion.CONTINUE] * 2 + [Motion.REVERSE])]

    assert [(stop.tick, stop.peer) for stop in stops] == [(1, None), (1, None), (2, "1"), (1, None)]


def test_a_recording_is_debugged(debug, mod, cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    assert cli("record", mod, "-o", folder / "copy").code == 0
    played = run(folder / "copy", 6, press=["KeyE@4"])[0]
    texts = [*(line["text"] for line in played.log), played.errors[0]["message"]]
    (folder / "game.log").write_text("\n".join(texts), encoding="utf-8")
    debugger = debug("main.lua:11", recording=folder / "game.log")

    assert where(debugger.start()) == (4, MAIN, 11)
    assert where(debugger.go(Motion.BACK_A_TICK)) == (3, MAIN, 7)


def test_a_long_run_can_be_paused(mod):
    def pause():
        debugger.pause = True

    with Debugger(mod, RunRequest(ticks=10**9), print, pause) as debugger:
        assert debugger.start().reason == "pause"


def test_going_back_is_refused_once_the_mod_has_changed(debug, mod):
    debugger = debug("tick 2", ticks=3)
    debugger.start()
    (mod / COUNTER).write_text("return { add = math.abs }", encoding="utf-8")

    with pytest.raises(SkatemodError, match="files have changed"):
        debugger.go(Motion.STEP_BACK)

    assert where(debugger.go(Motion.NEXT_TICK)) == (3, MAIN, 7)


@pytest.mark.parametrize(
    ("place", "found"),
    [
        ("src/main.lua:5", "src/main.lua:7"),
        ("src\\counter.lua:6", "src/counter.lua:6"),
        ("9", "src/main.lua:9"),
        ("add", "src/counter.lua:5"),
        ("Tick=4", "tick 4"),
    ],
)
def test_a_breakpoint_moves_to_the_next_line_of_code(debug, place, found):
    assert debug().mod.named_breakpoint(1, place)[1] == found


@pytest.mark.parametrize(
    ("place", "message"),
    [
        (["src/countr.lua:1"], "did you mean `src/counter.lua`"),
        (["main.lua:99"], "no code from line 99 on"),
        (["nothing"], "no function `nothing`"),
        (["7", "ticks = 1"], "not a Lua expression"),
    ],
)
def test_a_breakpoint_that_can_never_stop_is_refused(debug, place, message):
    with pytest.raises(SkatemodError, match=message):
        debug().mod.named_breakpoint(1, *place)
