"""Mods that require our Lua libraries."""

from lupa.lua54 import LuaRuntime

from skatemod.project.bundle.bundler import bundle
from support.mods import write_mod
from support.sim import play_mods

BUILD = {"skatemod.toml": "[build]\n"}


def write_built_mod(folder, main, files=None, **manifest):
    """A mod with `[build]` whose entry file has not been built yet."""
    write_mod(folder, files={**BUILD, "src/main.lua": main, **(files or {})}, **manifest)
    (folder / "main.lua").unlink()
    return folder


def play_sources(folder, main, files=None, **options):
    return play_mods([write_built_mod(folder / "demo", main, files)], **options)


def evaluate(main, files=None):
    """What a bundle returns in plain Lua, for code that needs no game."""
    sources = {
        name: text.encode() for name, text in {"src/main.lua": main, **(files or {})}.items()
    }
    built = bundle(sources.get)
    assert built.problems == ()
    return LuaRuntime(unpack_returned_tuples=True).execute(built.text)


def numbers(table):
    return list(table.values())


def published(game, mod="demo"):
    assert game.journal.errors == []
    return game.describe(mod)["published"]
