-- A ring of foam that spreads from a splash and is gone.

local actions = require("skatemod.actions")

local KEY = "ripple"
local foam = actions.mesh(KEY)

---@param splash skatemod.Splash
return function(splash)
  if splash.speed < 1 then
    return
  end
  local width = math.min(2 + splash.speed, 8)
  actions.release(foam)
  sdk.graphics.mesh(KEY, { path = "foam.glb", position = splash.position })
  actions.play(actions.sequence({
    actions.tween({
      target = foam,
      property = "scale",
      from = { 1, 1, 1 },
      to = { width, 0.05, width },
      seconds = 0.9,
      ease = "out_cubic",
    }),
    actions.callback(function()
      foam:remove()
    end),
  }))
end
