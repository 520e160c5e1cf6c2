"""`!` in the patterns of `[pack]`, and the settings file's name."""

import pytest

from skatemod.project.mod import open_mod
from skatemod.project.shipping import PatternList
from support.mods import write_mod

FILES = ["a.png", "b.png", "art/a.png", "art/a.psd", "art/raw/a.png", "tests/a.png"]


@pytest.mark.parametrize(
    ("settings", "shipped"),
    [
        ('exclude = ["*.png", "!a.png"]', "a.png art/a.png art/a.psd art/raw/a.png"),
        ('exclude = ["!a.png", "*.png"]', "art/a.psd"),
        ('exclude = ["art/", "!*.png"]', "a.png b.png"),
        ('exclude = ["art/", "!art/raw/a.png"]', "a.png art/raw/a.png b.png"),
        ('exclude = ["art/*", "!art/raw/"]', "a.png art/raw/a.png b.png"),
        ('exclude = ["*.png", "!art/"]', "art/a.psd"),
        ('exclude = ["*.p*"]\ninclude = ["art/", "!*.psd"]', "art/a.png art/raw/a.png"),
    ],
)
def test_the_last_pattern_that_matches_decides(tmp_path, settings, shipped):
    files = dict.fromkeys(FILES, "") | {"skatemod.toml": f"[pack]\n{settings}"}

    names = open_mod(write_mod(tmp_path, files=files)).files.names()

    assert [name for name in names if name in FILES] == shipped.split()


def test_each_of_many_nested_folders_is_looked_up_a_few_times():
    class Counting(dict):
        lookups = 0

        def __contains__(self, folder):
            self.lookups += 1
            return super().__contains__(folder)

    patterns = PatternList(["*.psd"])
    patterns._folders = known = Counting()

    matched = [patterns.matches("d/" * depth + "a.psd") for depth in range(1, 201)]

    assert all(matched)
    assert known.lookups <= 2 * 200


def test_the_settings_are_read_in_any_letter_case_and_do_not_ship(tmp_path):
    mod = open_mod(write_mod(tmp_path, files={"Skatemod.TOML": 'game = "api2-late"'}))

    assert (mod.build.name, mod.files.names()) == ("api2-late", ["main.lua", "mod.json"])


def test_two_settings_files_are_refused(cli, tmp_path):
    mod = write_mod(tmp_path, files={"Skatemod.toml": "", "skatemod.toml": "#"})
    if (mod / "Skatemod.toml").read_bytes():
        pytest.skip("this file system ignores letter case")

    assert "both Skatemod.toml and skatemod.toml" in cli("check", mod).err
