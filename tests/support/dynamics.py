"""Physics scenes staged through Lua."""

import json

from support.sim import logged, play

_PRELUDE = """
local P, tick = sdk.physics, 0
local function json(v)
  if type(v) == "string" then return '"' .. v .. '"' end
  if type(v) == "number" then return string.format("%.17g", v) end
  if type(v) ~= "table" then return v == nil and "null" or tostring(v) end
  local out, list = {}, v[1] ~= nil or next(v) == nil
  for k, item in pairs(v) do out[#out + 1] = (list and "" or json(k) .. ":") .. json(item) end
  return (list and "[%s]" or "{%s}"):format(table.concat(out, ","))
end
local function show(v) sdk.log(json(v)) end
local function box(x, y, z) return {type = "box", half_extents = {x, y or x, z or x}} end
local function ball(radius) return {type = "sphere", radius = radius} end
local function cube_points(x)
  local points = {}
  for n = 0, 7 do points[n + 1] = {x + n % 2 - 0.5, n // 2 % 2 - 0.5, n // 4 - 0.5} end
  return points
end
local function spawn(key, position, body)
  body = body or {}
  body.position, body.shape = position, body.shape or box(0.5)
  body.body_type, body.mass = body.body_type or "dynamic", body.mass or 10
  P.spawn(key, body)
end
"""
HIGH = 1000
"""A height at which the ground plays no part."""


def stage(folder, on_load, each_tick="", ticks=0, more="", **options):
    """Run a mod made of these two callback bodies. `tick` counts from 1; `show` logs a value.

    The skater is suspended, since it stands at the origin.
    """
    lua = f"""{_PRELUDE}
return {{
  on_load = function() sdk.player.suspend(true); {on_load}
  end,
  on_fixed_update = function(event) tick = tick + 1; {each_tick}
  end, {more}
}}"""
    game = play(folder, lua, **options)
    game.run(ticks)
    return game


def shown(game):
    assert game.journal.errors == []
    return [json.loads(text) for text in logged(game)]


def body(game, key):
    assert game.journal.errors == []
    return game.describe("demo")["bodies"][key]


def warnings(game):
    return {entry.code: entry.message for entry in game.journal.warnings}
