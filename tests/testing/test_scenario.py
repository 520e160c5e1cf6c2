from support.lua_tests import mod_with_tests

TESTS = {
    "counts": 'game:start({ map = "raised" }) game:press("F5") game:run(9)',
    "misjudges": 'game:run(3)\nassert.equal("1", game:text("count"))',
    "stops": 'game:press("F6")',
    "expects the stop": 'game:expect_stop("boom") game:press("F6")',
}


def simulate(cli, mod, *flags):
    return cli("sim", mod, "--scenario", mod / "tests/main_test.lua", "--format", "json", *flags)


def test_a_scenario_gives_the_report_of_the_same_staged_input(cli, tmp_path):
    mod = mod_with_tests(tmp_path, TESTS)
    staged = cli(
        "sim", mod, "--map", "raised", "--press", "F5@1", "--ticks", 10, "--format", "json"
    )

    assert simulate(cli, mod, "-k", "counts").json == staged.json


def test_a_failed_assertion_and_a_stop_are_errors(cli, tmp_path):
    mod = mod_with_tests(tmp_path, TESTS)

    runs = [simulate(cli, mod, "-k", name) for name in ("misjudges", "stops", "expects")]

    assert [run.code for run in runs] == [1, 1, 0]
    assert [[(e["file"], e["line"], e["tick"]) for e in run.json["errors"]] for run in runs] == [
        [("tests/main_test.lua", 6, 3)],
        [("main.lua", 3, 1)],
        [],
    ]


def test_several_tests_need_a_choice(cli, tmp_path):
    outcome = simulate(cli, mod_with_tests(tmp_path, TESTS))

    assert outcome.code == 2
    assert "choose one with -k: counts, misjudges" in outcome.json["error"]


def test_a_file_may_return_its_one_function(cli, tmp_path):
    mod = mod_with_tests(tmp_path, "return function(game) game:wait(0.5) end")

    assert simulate(cli, mod).json["ticks"] == 30


def test_an_error_on_unloading_is_found_as_without_a_scenario(cli, tmp_path):
    lua = 'return { on_unload = function() error("late") end }'

    outcome = simulate(cli, mod_with_tests(tmp_path, {"idles": ""}, lua))

    (error,) = outcome.json["errors"]
    assert (outcome.code, error["callback"]) == (1, "on_unload")
    assert "late" in error["message"]
