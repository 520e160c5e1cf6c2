-- Tweens, paths, sequences and signals.

local motions = require("skatemod.actions.motions")
local scheduler = require("skatemod.actions.scheduler")
local things = require("skatemod.actions.things")
local tree = require("skatemod.actions.tree")

return {
  ease = require("skatemod.actions.ease"),
  path = require("skatemod.actions.path").new,
  signal = require("skatemod.internal.signal").new,

  body = things.body,
  camera = things.camera,
  light = things.light,
  mesh = things.mesh,
  voice = things.voice,

  follow = motions.follow,
  keyframes = motions.keyframes,
  move = motions.move,
  shake = motions.shake,
  tween = motions.tween,

  callback = tree.callback,
  marker = tree.marker,
  parallel = tree.parallel,
  sequence = tree.sequence,
  wait = tree.wait,

  play = scheduler.play,
  release = scheduler.release,
  update = scheduler.update,
  fixed_update = scheduler.fixed_update,
  on_event = scheduler.on_event,
}
