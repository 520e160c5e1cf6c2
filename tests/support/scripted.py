"""Mods that run one piece of Lua in each tick, and the files that they name."""

import io
import wave

from PIL import Image

from support.mods import write_mod
from support.sim import start_session

_PRELUDE = """
local function ask(key, command) sdk.commands.request(key, command) end
local function box(key, at, kind)
  sdk.physics.spawn(key, {
    body_type = kind or "static",
    shape = { type = "box", half_extents = { 0.5, 0.5, 0.5 } },
    position = at or { 0, 5, 10 },
  })
end
"""


def steps_lua(steps):
    """A mod whose nth `on_fixed_update` runs the nth of `steps`."""
    functions = ",\n".join(f"function()\n{step}\nend" for step in steps)
    return f"""{_PRELUDE}
local steps, tick = {{ {functions} }}, 0
return {{
  on_fixed_update = function()
    tick = tick + 1
    if steps[tick] then steps[tick]() end
  end,
}}"""


def scripted_session(folder, steps_by_mod, *, api=2, files=None, **options):
    folders = [
        write_mod(folder / mod, steps_lua(steps), api=api, files=files, id=mod)
        for mod, steps in steps_by_mod.items()
    ]
    return start_session(folders, **options)


def scripted(folder, *steps, **options):
    """A game with the one mod `demo`, which has not had a tick yet."""
    return scripted_session(folder, {"demo": steps}, **options).host


def errors(game):
    return [entry.message for entry in game.journal.errors]


def receipts(game):
    """The latest receipt of each key: None if it was fine, else its error."""
    return {entry.key: entry.error for entry in game.journal.receipts}


def silence(frames, rate=8000, channels=1):
    with io.BytesIO() as stream:
        with wave.open(stream, "wb") as clip:
            clip.setparams((channels, 2, rate, 0, "NONE", ""))
            clip.writeframes(bytes(2 * channels * frames))
        return stream.getvalue()


def blank_png(width=1, height=1):
    with io.BytesIO() as stream:
        Image.new("L", (width, height)).save(stream, "PNG")
        return stream.getvalue()
