"""The numbers by which a mod tells what the skater is doing."""

from support.skater import player, root, scripted


def test_in_the_air_the_state_is_200_and_its_filtered_group_is_2(tmp_path):
    game = scripted(tmp_path, {1: "sdk.player.teleport({ position = { 0, 30, 0 } })"})
    game.run(20)

    assert (player(game)["state"], player(game)["filtered"], player(game)["mode"]) == (
        200,
        2,
        "air",
    )


def test_a_parts_flags_tell_how_it_moves(tmp_path):
    motions = ("dynamic", "frozen", "static")
    lua = " ".join(
        f'sdk.rig.configure_part({n + 3}, {{ motion = "{m}" }})' for n, m in enumerate(motions)
    )
    game = scripted(tmp_path, {1: lua})
    game.run(3)

    assert [part["state_flags"] for part in root(game, "player_physics")["parts"][3:6]] == [4, 2, 1]
