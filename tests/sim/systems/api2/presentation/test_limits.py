"""Each limit admits its last slot, refuses the next at execution, and is freed again."""

from typing import NamedTuple

import pytest

from support.scripted import blank_png, errors, receipts, scripted, scripted_session, silence
from support.sim import warning_codes

FILES = {
    **{f"{n}.png": blank_png() for n in range(1, 18)},
    **{f"{n}.wav": silence(8) for n in range(1, 34)},
}


class Case(NamedTuple):
    command: str
    """The raw command for slot `n`."""
    per_mod: int
    all_mods: int | None
    refusal: str
    entry: str


CASES = [
    Case(
        'kind="graphics_mesh", key="k"..n',
        64,
        None,
        "64 graphics instances per owner maximum",
        "meshes",
    ),
    Case(
        'kind="graphics_mesh_buffer", key="k"..n, options={}',
        32,
        128,
        "Mesh buffer limit reached (32/mod, 128 total)",
        "buffers",
    ),
    Case(
        'kind="graphics_mesh_buffer", key="k", options={texture=n..".png"}',
        16,
        64,
        "Texture cache limit reached (16/mod, 64 total)",
        "textures",
    ),
    Case(
        'kind="graphics_light", key="k"..n, options={}',
        16,
        64,
        "Light limit reached (16/mod, 64 total)",
        "lights",
    ),
    Case(
        'kind="audio_play", key="k"..n, options={path="1.wav", loop=true}',
        32,
        128,
        "Audio voice limit reached (32 voices/mod, 128 total)",
        "voices",
    ),
    Case(
        'kind="audio_preload", path=n..".wav"',
        32,
        128,
        "Audio cache limit reached (32 clips/mod, 128 total)",
        "clips",
    ),
    Case(
        'kind="ui_canvas", key="k"..n, options={}',
        8,
        None,
        "8 canvases per mod maximum",
        "canvases",
    ),
    Case(
        'kind="ui_menu", key="k"..n, options={title="T", items={{id="a", label="A"}}}',
        8,
        None,
        "8 menus per mod maximum",
        "menus",
    ),
    Case(
        'kind="multiplayer_debug", key="k"..n, text="x"',
        8,
        None,
        "8 multiplayer debug entries per mod maximum",
        "debug_text",
    ),
    Case(
        'kind="camera_capture", key="k"..n, options={position={0,0,0}, look_at={0,0,1}}',
        2,
        4,
        "Camera capture limit reached (2/mod, 4 total)",
        "captures",
    ),
]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.entry)


def ask_for(command, first, last, key="fill"):
    return f'for n = {first}, {last} do ask("{key}", {{{command}}}) end '


@each_case
def test_a_mod_gets_exactly_its_share(tmp_path, case):
    game = scripted(
        tmp_path,
        ask_for(case.command, 1, case.per_mod),
        ask_for(case.command, case.per_mod + 1, case.per_mod + 1, "over"),
        ask_for(case.command, 1, 1, "replace"),
        files=FILES,
    )
    game.run(3)
    assert receipts(game) == {"fill": None, "over": case.refusal, "replace": None}
    assert len(game.describe("demo")[case.entry]) == case.per_mod
    assert "limit-nearly-reached" in warning_codes(game)


@each_case
@pytest.mark.parametrize("ending", ["disable", "change_map"])
def test_everything_is_given_back(tmp_path, case, ending):
    game = scripted(tmp_path, ask_for(case.command, 1, 1), files=FILES)
    game.run(1)
    assert game.describe("demo")[case.entry]
    game.disable() if ending == "disable" else game.change_map("raised")
    game.run(1)
    assert not game.describe("demo")[case.entry]


@pytest.mark.parametrize("case", [c for c in CASES if c.all_mods], ids=lambda case: case.entry)
def test_all_mods_share_a_total(tmp_path, case):
    fill = [ask_for(case.command, 1, case.per_mod)]
    mods = {f"a{n}": fill for n in range(case.all_mods // case.per_mod)}
    mods["z"] = [ask_for(case.command, 1, 1, "over"), ask_for(case.command, 1, 1, "freed")]
    game = scripted_session(tmp_path, mods, files=FILES).host
    game.run(1)
    game.disable("a0")
    game.run(1)
    assert receipts(game) == {"fill": None, "over": case.refusal, "freed": None}


def test_a_plain_command_past_a_limit_stops_the_mod(tmp_path):
    game = scripted(tmp_path, 'for n = 1, 9 do sdk.ui.canvas("k" .. n) end')
    game.run(2)
    assert "8 canvases per mod maximum" in errors(game)[0]
    assert game.describe("demo")["canvases"] == {}


def test_node_overrides_are_limited_for_each_mesh(tmp_path):
    node = 'kind="graphics_node", key="a", node="n"..n, options={}'
    game = scripted(
        tmp_path,
        'sdk.graphics.mesh("a")' + ask_for(node, 1, 64) + ask_for(node, 65, 65, "over"),
        'sdk.graphics.reset_node("a", "n1")' + ask_for(node, 65, 65, "freed"),
    )
    game.run(2)
    over = "64 node overrides per graphics instance maximum"
    assert receipts(game) == {"fill": None, "over": over, "freed": None}


def test_canvas_items_are_counted_over_all_canvases(tmp_path):
    game = scripted(
        tmp_path,
        """
        local function canvas(receipt, key, count)
          local items = {}
          for n = 1, count do items[n] = { key = "i" .. n } end
          ask(receipt, { kind = "ui_canvas", key = key, options = { items = items } })
        end
        canvas("a", "a", 64) canvas("b", "b", 64) canvas("over", "c", 1)
        canvas("smaller", "b", 63) canvas("freed", "c", 1)
        """,
    )
    game.run(1)
    failed = {key: error for key, error in receipts(game).items() if error}
    assert failed == {"over": "128 canvas items per mod maximum"}


@pytest.mark.parametrize(("full_mods", "section"), [(1, '"S"..n'), (8, '"S"')])
def test_menus_with_a_section_are_limited_over_all_mods(tmp_path, full_mods, section):
    def menu(section):
        items = 'items={{id="a", label="A"}}'
        return f'kind="ui_menu", key="k"..n, options={{title="T", section={section}, {items}}}'

    mods = {f"a{n}": [ask_for(menu(section), 1, 8) * 2] for n in range(full_mods)}
    mods["z"] = [ask_for(menu(section), 9, 9, "over") + ask_for(menu("nil"), 9, 9, "plain")]
    game = scripted_session(tmp_path, mods).host
    game.run(1)
    over = "64 section menus and 8 custom sections maximum"
    assert receipts(game) == {"fill": None, "over": over, "plain": None}


@pytest.mark.parametrize("full_mods", [1, 4])
def test_clip_bytes_are_limited_for_each_mod_and_for_all(tmp_path, full_mods):
    large = tmp_path / "large.wav"
    large.write_bytes(silence((4 * 2**20 - 44) // 4, rate=48000, channels=2))
    preload = 'kind="audio_preload", path=n..".wav"'
    mods = {f"a{n}": [ask_for(preload, 1, 8)] for n in range(full_mods)}
    for mod in mods:
        (tmp_path / mod).mkdir()
        for n in range(1, 9):
            (tmp_path / mod / f"{n}.wav").hardlink_to(large)
    mods.setdefault("a0" if full_mods == 1 else "z", []).append(ask_for(preload, 9, 9, "over"))
    game = scripted_session(tmp_path, mods, files={"9.wav": silence(1)}).host
    game.run(2)
    over = "Audio cache byte limit reached (32 MiB/mod, 128 MiB total)"
    assert receipts(game) == {"fill": None, "over": over}


@pytest.mark.parametrize(
    ("vertices", "indices", "highest", "accepted"),
    [(256, 768, 0, True), (256, 769, 0, False), (256, 1, 8191, True), (256, 1, 8192, False)],
)
def test_an_append_may_fill_a_buffer_and_no_more(tmp_path, vertices, indices, highest, accepted):
    append = """
    function append(receipt, vertices, count, index)
      local data = { positions = {}, indices = count > 0 and {} or nil }
      for n = 1, vertices do data.positions[n] = { 0, 0, 0 } end
      for n = 1, count do data.indices[n] = index end
      ask(receipt, { kind = "graphics_mesh_buffer_append", key = "b", data = data })
    end
    sdk.graphics.mesh_buffer("b")
    for _ = 1, 31 do append("fill", 256, 768, 0) end
    """
    last = f'append("last", {vertices}, {indices}, {highest}) append("extra", 1, 0)'
    game = scripted(tmp_path, append, last)
    game.run(2)
    refusal = "Invalid mesh buffer append"
    outcome = (None, refusal) if accepted else (refusal, None)
    assert (receipts(game)["last"], receipts(game)["extra"]) == outcome
    assert game.describe("demo")["buffers"]["b"]["vertices"] == (8192 if accepted else 7937)


TRIANGLE = "data={positions={{0,0,0},{1,0,0},{0,1,0}}, indices={0,1,2}}"
BAD_WAV = "x.wav: Audio requires a valid PCM16 WAV: 1-2 channels, 8-48 kHz, 0-30 seconds"
MISSING = "No such file or directory (os error 2)"


@pytest.mark.parametrize(
    ("command", "refusal"),
    [
        ('kind="graphics_mesh", key="k", path="gone.glb"', f"GLB gone.glb: {MISSING}"),
        ('kind="graphics_mesh", key="k", path="x.glb"', None),
        ('kind="graphics_mesh", key="k", body="b"', None),
        ('kind="graphics_transform", key="k", options={}', "unknown graphics key"),
        ('kind="graphics_node", key="k", node="n", options={}', "unknown graphics key"),
        ('kind="graphics_reset_node", key="k", node="n"', None),
        ('kind="graphics_visibility", key="k", visible=true', None),
        ('kind="graphics_remove", key="k"', None),
        ('kind="graphics_mesh_buffer", key="k", options={body="b"}', "unknown body b"),
        ('kind="graphics_mesh_buffer", key="k", options={capture="c"}', "Unknown capture key"),
        ('kind="graphics_mesh_buffer", key="k", options={texture="gone.png"}', MISSING),
        ('kind="graphics_mesh_buffer", key="k", options={texture="2048.png"}', None),
        (
            'kind="graphics_mesh_buffer", key="k", options={texture="2049.png"}',
            "Texture dimensions out of range",
        ),
        (f'kind="graphics_mesh_buffer_write", key="k", {TRIANGLE}', "Unknown mesh buffer key"),
        (f'kind="graphics_mesh_buffer_append", key="k", {TRIANGLE}', "Unknown mesh buffer key"),
        ('kind="graphics_light", key="k", options={body="b"}', "unknown body b"),
        ('kind="overlay", key="k", text=""', None),
        ('kind="ui_remove", key="k"', None),
        ('kind="ui_remove_menu", key="k"', None),
        ('kind="audio_preload", path="x.wav"', BAD_WAV),
        ('kind="audio_play", key="k", options={path="gone.wav"}', MISSING),
        (
            'kind="audio_play", key="k", options={path="x.wav", body="b"}',
            "Audio emitter body does not exist",
        ),
        ('kind="audio_update", key="k", options={volume=0}', None),
        ('kind="audio_stop", key="k"', None),
        ('kind="audio_stop_all"', None),
        ('kind="camera_follow", body="b"', "unknown body b"),
        ('kind="camera_follow"', None),
        ('kind="camera_rig", body="b", options={}', "unknown body b"),
        ('kind="camera_set", position={0,0,0}', None),
        ('kind="camera_watch", peer="18446744073709551615"', None),
        ('kind="camera_watch", peer="18446744073709551616"', "invalid peer"),
        (
            'kind="camera_capture", key="k", options={position={0,0,0}, look_at={0,0,0.0009}}',
            "capture look_at must differ from position",
        ),
        ('kind="camera_clear_capture", key="k"', None),
    ],
)
def test_what_a_command_gets_when_nothing_exists(tmp_path, command, refusal):
    files = {
        "x.glb": "not a model",
        "x.wav": "not a sound",
        "2048.png": blank_png(2048),
        "2049.png": blank_png(2049),
    }
    game = scripted(tmp_path, f'ask("r", {{{command}}})', files=files)
    game.run(1)
    assert (errors(game), receipts(game)) == ([], {"r": refusal})


@pytest.mark.parametrize(("uv", "warnings"), [(900, []), (-901, ["limit-nearly-reached"])])
def test_texture_coordinates_that_creep_towards_their_limit_are_warned_of(tmp_path, uv, warnings):
    data = f"{{ positions = {{ {{0, 0, 0}} }}, uvs = {{0, {uv}}} }}"
    append = f'sdk.graphics.mesh_buffer_append("b", {data})'
    game = scripted(tmp_path, 'sdk.graphics.mesh_buffer("b")', append)
    game.run(2)
    assert (errors(game), warning_codes(game)) == ([], warnings)
