-- The 31 easing curves: `linear`, and ten families as `in_`, `out_` and `in_out_`.

---@alias skatemod.Ease fun(t: number): number

local TURN = 2 * math.pi
local BACK = 1.70158 -- overshoots by a tenth

local function power(exponent)
  return function(t)
    return t ^ exponent
  end
end

local function back(pull)
  return function(t)
    return t * t * ((pull + 1) * t - pull)
  end
end

local function elastic(period)
  return function(t)
    return 2 ^ (10 * (t - 1)) * math.cos((t - 1) * TURN / period)
  end
end

-- Four parabolas, in elevenths of the time; each bounce is half as long as the next.
local function bounce(t)
  local left = (1 - t) * 11
  local middle, half = 10.5, 0.5
  if left < 4 then
    middle, half = 0, 4
  elseif left < 8 then
    middle, half = 6, 2
  elseif left < 10 then
    middle, half = 9, 1
  end
  return (half * half - (left - middle) ^ 2) / 16
end

local function exact_at_ends(curve)
  return function(t)
    return t <= 0 and 0.0 or t >= 1 and 1.0 or curve(t)
  end
end

---@type table<string, skatemod.Ease>
local ease = { linear = exact_at_ends(power(1)) }

---Adds a family. `paired` is the curve for `in_out_`, if by convention its constants differ.
local function family(name, curve, paired)
  paired = paired or curve
  ease["in_" .. name] = exact_at_ends(curve)
  ease["out_" .. name] = exact_at_ends(function(t)
    return 1 - curve(1 - t)
  end)
  ease["in_out_" .. name] = exact_at_ends(function(t)
    return t < 0.5 and paired(2 * t) / 2 or 1 - paired(2 - 2 * t) / 2
  end)
end

family("quad", power(2))
family("cubic", power(3))
family("quart", power(4))
family("quint", power(5))
family("sine", function(t)
  return 1 - math.cos(t * TURN / 4)
end)
family("expo", function(t)
  return 2 ^ (10 * (t - 1))
end)
family("circ", function(t)
  return 1 - math.sqrt(1 - t * t)
end)
family("back", back(BACK), back(BACK * 1.525))
family("elastic", elastic(0.3), elastic(0.45))
family("bounce", bounce)

return ease
