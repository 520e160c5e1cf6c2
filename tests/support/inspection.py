"""Mods of several files, run in this process under the tools that look into them."""

from skatemod.sim.core.options import GameOptions
from skatemod.sim.run.job import SimJob, run_job
from skatemod.sim.run.opening import open_session
from skatemod.sim.run.timeline import Timeline
from support.libraries import write_built_mod

COUNTER = """local history = {}
local counter = { value = 0 }

function counter.add(amount)
  local before = counter.value
  counter.value = before + amount
  history[#history + 1] = before
  return counter.value
end

return counter
"""
MAIN = """local counter = require("counter")
local unused = 5
local ticks = 0
title = "demo"

local function on_fixed_update()
  ticks = ticks + 1
  local total = counter.add(10)
  sdk.ui.text("total", tostring(total))
  if sdk.input.down("KeyE") then
    local position = { x = 1, list = { 2, 3 } }
    sdk.log(position.missing.field)
  end
end

return { on_fixed_update = on_fixed_update }
"""


def counting_mod(folder):
    return write_built_mod(folder, MAIN, {"src/counter.lua": COUNTER})


def started(mod, **options):
    session = open_session([mod], None, GameOptions(**options))
    session.start()
    return session


def run(mod, ticks, *recordings, press=(), **options):
    """The result, then what each recording made."""
    work = SimJob((mod,), Timeline(ticks, press=press), None, GameOptions(**options), False)
    result, recorded = run_job(SimJob(**{**vars(work), "recordings": recordings}))
    return result, *recorded


def without_memory(result):
    """All that a run reports, but for the sampled memory."""
    fields = result.to_json()
    for mod in fields["mods"].values():
        del mod["peak"]["memory"]
    return fields
