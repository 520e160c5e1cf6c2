import pytest

from skatemod.project.mod import open_mod
from support.mods import write_mod
from support.scripted import errors, receipts, scripted, scripted_session
from support.sim import logged, start_session, warning_codes

CLOCK = """
local tick = 0
return {
  on_fixed_update = function()
    tick = tick + 1
    sdk.net.publish("tick", -1)
    sdk.net.publish("tick", tick)
    local seen = {}
    for _, peer in ipairs(sdk.net.players()) do
      seen[#seen + 1] = peer .. "=" .. tostring(sdk.net.read(peer, "tick"))
    end
    sdk.ui.text("seen", table.concat(seen, " "))
    sdk.ui.text("status", sdk.net.info().status)
  end,
}
"""
READ = 'sdk.log(tostring(sdk.net.read(sdk.net.info().local_id, "k")))'


def text(game, key="seen"):
    return game.describe("demo")["text"].get(key)


def test_offline_a_mod_is_the_host_of_a_session_of_one(tmp_path):
    game = scripted(
        tmp_path,
        """
        local net, session = sdk.net.info(), sdk.session.info()
        assert(not net.active and net.is_host and net.status == "" and next(net.states) == nil)
        assert(not session.active and session.is_host)
        sdk.log(net.local_id .. net.host_id .. table.concat(net.players) .. session.authority)
        """,
    )
    game.step()
    assert (errors(game), logged(game), game.journal.log[0].peer) == ([], ["0000"], None)


def test_offline_a_value_reads_back_from_the_next_snapshot_and_nil_deletes_it(tmp_path):
    steps = [f'sdk.net.publish("k", {value}) {READ}' for value in ("1", "1.0", "false", "nil", "1")]
    game = scripted(tmp_path, *steps)
    game.run(5)
    assert logged(game) == ["nil", "1", "1.0", "false", "nil"]


def test_api1_shows_a_value_only_at_its_next_sync(tmp_path):
    game = scripted(tmp_path, 'sdk.net.publish("k", 7)', READ, READ, READ, api=1)
    game.run(4)
    assert logged(game) == ["nil", "nil", "7"]


def test_api2_counts_the_keys_of_all_mods_and_frees_deleted_ones(tmp_path):
    def publish(receipt, key):
        return f'ask("{receipt}", {{ kind = "network_state", key = "{key}", value = 1 }}) '

    mods = {
        "a": ['for n = 1, 127 do sdk.net.publish("k" .. n, n) end', 'sdk.net.publish("k1", nil)'],
        "b": [
            publish("last", "x") + publish("over", "y") + publish("again", "x"),
            publish("z", "z"),
        ],
    }
    game = scripted_session(tmp_path, mods).host
    game.run(2)
    over = "128 shared net states maximum"
    assert receipts(game) == {"last": None, "over": over, "again": None, "z": None}


def test_api1_keys_share_a_pool_with_cubes_and_are_never_freed(tmp_path):
    game = scripted(
        tmp_path,
        'for n = 1, 127 do sdk.net.publish("k" .. n, n) end',
        'sdk.scene.cube("c", {0, 0, 0}, {1, 1, 1}, {1, 1, 1}) sdk.net.publish("k1", nil)',
        'sdk.net.publish("one-more", 1)',
        api=1,
    )
    game.run(2)
    assert errors(game) == []
    game.run(1)
    assert "128 shared records" in errors(game)[0]


@pytest.mark.parametrize(("delay", "late"), [(0, 19), (1, 18), (6, 13), (19, "nil")])
def test_peers_read_the_latest_value_after_the_delay(tmp_path, delay, late):
    session = start_session([write_mod(tmp_path, CLOCK)], peers=3, net_delay=delay)
    session.run(20)
    assert [text(game) for game in session.games.values()] == [
        f"1=19 2={late} 3={late}",
        f"1={late} 2=19 3={late}",
        f"1={late} 2={late} 3=19",
    ]


def test_api1_peers_read_each_other(tmp_path):
    steps = ['sdk.net.publish("k", sdk.net.info().local_id)', *[""] * 4]
    steps.append('sdk.log(sdk.net.read(1, "k") .. sdk.net.read(2, "k"))')
    session = scripted_session(tmp_path, {"demo": steps}, api=1, peers=2)
    session.run(6)
    assert [(e.peer, e.text) for e in session.journal.log] == [("1", "12"), ("2", "12")]


def test_a_copy_with_other_line_ends_shares_nothing(tmp_path):
    session = start_session([write_mod(tmp_path / "lf", CLOCK)], peers=2)
    session.join(mods=[open_mod(write_mod(tmp_path / "crlf", CLOCK.replace("\n", "\r\n")))])
    session.run(5)
    assert text(session.host) == "1=4 2=4 3=nil"
    assert text(session.host, "status") == "Mods missing, disabled or different: demo"
    assert "peer-mod-differs" in warning_codes(session.host)


def test_the_values_of_a_stopped_mod_and_of_a_peer_who_left_vanish(tmp_path):
    session = start_session([write_mod(tmp_path, CLOCK)], peers=3)
    session.run(5)
    session.games["2"].disable()
    session.leave("3")
    session.run(2)
    assert text(session.host) == "1=6 2=nil"


@pytest.mark.parametrize("api", [1, 2])
def test_a_map_change_wipes_the_values(tmp_path, api):
    steps = ['sdk.net.publish("k", 1)']
    session = scripted_session(tmp_path, {"demo": steps}, api=api, peers=2, net_delay=3)
    session.run(10)
    assert set(session.host.snapshot["network"]["states"]["demo"]) == {"1", "2"}
    session.change_map("raised")
    for _ in range(5):
        session.step()
        assert session.host.snapshot["network"]["states"] == {}


def test_a_late_joiner_catches_up_on_the_same_map_and_tick(tmp_path):
    session = start_session([write_mod(tmp_path, CLOCK)], peers=2)
    session.change_map("raised")
    session.run(30)
    late = session.join()
    session.run(2)
    assert (late.tick, late.map.name, text(late)) == (32, "raised", "1=31 2=31 3=1")


def test_a_scripted_peer_is_silent_until_it_is_told_to_speak(tmp_path):
    session = start_session([write_mod(tmp_path, CLOCK)])
    peer = session.join_scripted("18446744073709551615")
    session.run(3)
    assert text(session.host) == f"0=2 {peer.id}=nil"
    peer.publish("tick", "forged")
    session.run(2)
    assert text(session.host) == f"0=4 {peer.id}=forged"


@pytest.mark.parametrize(("letters", "warnings"), [(458, []), (459, ["limit-nearly-reached"])])
def test_a_value_of_over_nine_tenths_of_its_size_is_warned_of(tmp_path, letters, warnings):
    game = scripted(tmp_path, f'sdk.net.publish("k", ("x"):rep({letters}))')
    game.run(1)
    assert warning_codes(game) == warnings
