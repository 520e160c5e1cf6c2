import pytest

from skatemod.base.errors import SkatemodError
from skatemod.project.mod import open_mod
from skatemod.sim.core.options import GameOptions
from skatemod.sim.run.session import Session
from skatemod.sim.systems.skater.player import Player
from support.mods import write_mod
from support.scripted import receipts, scripted, scripted_session
from support.sim import logged, start_session, warning_codes

CLAIM = '{ kind = "session_claim" }'
NOT_YOURS = {
    "claim": "session authority is held by another player",
    "transfer": "only session authority can transfer control",
    "teleport": "only session authority can relocate other players",
}


def transfer(peer):
    return f'{{ kind = "session_transfer", peer = "{peer}" }}'


def teleport(peer, x=50):
    return (
        f'{{ kind = "session_teleport", peer = "{peer}", options = {{ position = {{{x},0,0}} }} }}'
    )


def on(peer, **commands):
    asks = " ".join(f'ask("{key}", {command})' for key, command in commands.items())
    return f'if sdk.net.info().local_id == "{peer}" then {asks} end '


def three(tmp_path, *steps, **options):
    return scripted_session(tmp_path, {"demo": steps}, peers=3, **options)


def authorities(session):
    return "".join(game.snapshot["session"]["authority"] for game in session.games.values())


def places(session):
    return [round(game.system(Player).position[0]) for game in session.games.values()]


def test_offline_the_player_has_authority_over_nobody_else(tmp_path):
    steps = on(0, claim=CLAIM, own=transfer(0), move=teleport(0), a=transfer(1), b=teleport(1))
    game = scripted(tmp_path, steps)
    game.run(3)
    absent = "target player is not connected"
    assert receipts(game) == {"claim": None, "own": None, "move": None, "a": absent, "b": absent}
    assert game.system(Player).position[0] == pytest.approx(50)


def test_a_client_without_authority_is_refused(tmp_path):
    session = three(tmp_path, on(2, claim=CLAIM, transfer=transfer(2), teleport=teleport(3)))
    session.run(4)
    assert (receipts(session.host), places(session)) == (NOT_YOURS, [0, 0, 0])


def test_a_transfer_is_immediate_on_the_host_and_otherwise_waits_for_it(tmp_path):
    session = three(tmp_path, on(1, a=transfer(2)), on(2, b=transfer(3)), "", "", on(1, c=CLAIM))
    history = []
    for _ in range(6):
        session.step()
        history.append(authorities(session))
    assert history == ["211", "222", "322", "333", "133", "111"]


def test_the_authority_moves_a_peer_once_for_each_order(tmp_path):
    session = three(tmp_path, on(1, a=transfer(2)), *[""] * 5, on(2, b=teleport(1)), net_delay=4)
    session.run(11)
    assert places(session) == [0, 0, 0]
    session.run(2)
    assert places(session) == [50, 0, 0]
    session.host.system(Player).teleport((9.0, 0.0, 0.0))
    session.run(10)
    assert places(session) == [9, 0, 0]


def test_an_order_is_lost_while_an_earlier_one_waits_for_the_player(tmp_path):
    held, freed = "sdk.player.suspend(true) ", "sdk.player.suspend(false)"
    orders = [held + on(1, a=teleport(2)), "", on(1, b=teleport(2, x=70)), "", freed]
    session = three(tmp_path, *orders)
    session.run(9)

    assert places(session) == [0, 50, 0]
    assert "session-teleport-dropped" in warning_codes(session.games["2"])


def test_an_order_dies_with_the_authority_that_gave_it(tmp_path):
    session = three(tmp_path, on(1, a=transfer(2)), on(2, b=teleport(3)) + on(1, c=CLAIM))
    session.run(6)
    assert (receipts(session.host)["b"], places(session)) == (None, [0, 0, 0])


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (lambda session: session.leave("2"), "11"),
        (lambda session: session.change_map("raised"), "111"),
        (lambda session: session.change_host("3"), "333"),
        (lambda session: session.host.disable(), "222"),
    ],
    ids=["holder leaves", "map changes", "host changes", "mod stops"],
)
def test_who_has_authority_afterwards(tmp_path, event, expected):
    session = three(tmp_path, on(1, a=transfer(2)))
    session.run(3)
    event(session)
    session.run(3)
    assert authorities(session) == expected


def test_when_the_host_leaves_the_next_player_takes_over(tmp_path):
    session = three(tmp_path)
    session.run(2)
    session.leave("1")
    session.step()
    networks = [game.snapshot["network"] for game in session.games.values()]
    assert [(n["is_host"], n["host_id"], n["players"]) for n in networks] == [
        (True, "2", ("2", "3")),
        (False, "2", ("2", "3")),
    ]
    assert session.host.peer == "2"


def test_a_scripted_peer_can_be_the_host(tmp_path):
    session = scripted_session(tmp_path, {"demo": [on(0, claim=CLAIM)]})
    session.change_host(session.join_scripted("5").id)
    session.run(2)
    assert (authorities(session), receipts(session.host)) == ("5", {"claim": NOT_YOURS["claim"]})


def test_ten_long_ids_fit_and_an_eleventh_player_does_not(tmp_path):
    ids = [str(2**64 - 1 - n) for n in range(10)]
    session = Session([open_mod(write_mod(tmp_path))], GameOptions(), peer_ids=ids)
    session.start()
    session.step()
    network = session.host.snapshot["network"]
    assert (network["host_id"], network["players"]) == (ids[0], tuple(reversed(ids)))
    with pytest.raises(SkatemodError, match="10 players"):
        session.join()


def test_peers_share_no_random_numbers_but_a_run_repeats(tmp_path):
    def draws():
        session = three(tmp_path, "sdk.log(tostring(math.random(1 << 40)))")
        session.step()
        return logged(session.host)

    first = draws()
    assert (len(set(first)), draws()) == (3, first)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda session: session.join("bob"), "not a peer id"),
        (lambda session: session.join(str(2**64)), "not a peer id"),
        (lambda session: session.join("2"), "taken"),
        (lambda session: session.leave("9"), "no peer '9'"),
        (lambda session: session.change_host("9"), "no peer '9'"),
        (lambda session: (session.leave("1"), session.leave("2")), "last game"),
        (lambda session: session.join_scripted().publish("k", "x" * 511), "cannot publish"),
        (lambda session: session.join_scripted().publish("k", 1, "other"), "which mod"),
        (lambda session: session.join_scripted().set_skater(speeed=1), "no field 'speeed'"),
        (lambda session: session.join_scripted().set_skater(position=[1, 2]), "position cannot"),
        (lambda session: session.join_scripted().set_skater(bail_seq="1"), "bail_seq cannot"),
    ],
)
def test_a_mistake_in_staging_is_explained(tmp_path, mistake, message):
    with pytest.raises(SkatemodError, match=message):
        mistake(start_session([write_mod(tmp_path)], peers=2))


@pytest.mark.parametrize("options", [{"peers": 0}, {"peers": 11}, {"net_delay": -1}])
def test_an_impossible_session_is_refused(tmp_path, options):
    with pytest.raises(SkatemodError, match="cannot be"):
        start_session([write_mod(tmp_path)], **options)
