import pytest

from skatemod.templates.scaffold import create_mod
from support.mods import write_mod


def test_ten_minutes_of_driving_make_a_page_under_ten_megabytes(cli, tmp_path, assert_valid_glb):
    create_mod(tmp_path / "kart", "kart")
    presses = ["F10@5", "KeyE@90", "KeyW@200-36000"]
    presses += [f"Key{'AD'[n % 3 == 0]}@{300 + 90 * n}-{340 + 90 * n}" for n in range(396)]
    page, glb = tmp_path / "out dir" / "rün.html", tmp_path / "run.glb"
    flags = ["--ticks", 36000, *(f"--press={press}" for press in presses), "--format", "json"]

    outcome = cli("sim", tmp_path / "kart", *flags, "--report", page, "--replay", glb)

    assert outcome.code == 0
    kart = outcome.json["mods"]["kart"]["vehicles"]["kart"]
    assert (kart["speed"] > 20, kart["wheels_down"]) == (True, 4)
    assert 500_000 < page.stat().st_size < 10_000_000
    assert_valid_glb(glb)


def test_the_same_run_writes_the_same_bytes_over_the_last(cli, tmp_path):
    create_mod(tmp_path / "mod", "sandbox")
    page, glb = tmp_path / "run.html", tmp_path / "run.glb"
    command = ("sim", tmp_path / "mod", "--ticks", 30, "--report", page, "--replay", glb)
    cli(*command)
    before = page.read_bytes(), glb.read_bytes()

    outcome = cli(*command)

    assert outcome.code == 0
    assert f"Wrote {page}" in outcome.out
    assert (page.read_bytes(), glb.read_bytes()) == before


@pytest.mark.parametrize(
    ("flag", "name", "message"),
    [
        ("--report", "main.lua", "ends in .html"),
        ("--replay", "vehicle.json", "ends in .glb"),
        ("--replay", "kart.glb", "not a replay that skatemod wrote"),
        ("--report", "manual.html", "not a report that skatemod wrote"),
    ],
)
def test_an_authors_file_is_never_replaced(cli, tmp_path, flag, name, message):
    create_mod(tmp_path, "kart")
    (tmp_path / "manual.html").write_text("<p>How to drive</p>", encoding="utf-8")
    before = (tmp_path / name).read_bytes()

    outcome = cli("sim", tmp_path, flag, tmp_path / name)

    assert outcome.code == 2
    assert message in outcome.err
    assert (tmp_path / name).read_bytes() == before


def test_a_mod_that_cannot_be_opened_gets_a_page_but_no_glb(cli, tmp_path):
    mod = write_mod(tmp_path / "mod", files={"mod.json": "{"})

    outcome = cli("sim", mod, "--report", tmp_path / "a.html", "--replay", tmp_path / "a.glb")

    assert outcome.code == 1
    assert [path.name for path in tmp_path.glob("a.*")] == ["a.html"]
    assert "the run never began" in outcome.out


def test_an_output_that_would_be_packed_with_the_mod_gets_a_note(cli, tmp_path):
    mod = write_mod(tmp_path / "mod")

    outcome = cli("sim", mod, "--ticks=1", "--report", mod / "a.html", "--replay", mod / "a.glb")

    assert "note: a.glb is now one of the files of demo" in outcome.out
    assert "note: a.html" not in outcome.out
