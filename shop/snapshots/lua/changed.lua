-- Joined to the scripts that change a snapshot. Their last two arguments are the fan-out's channel and topic.
local function announce() redis.call('PUBLISH', ARGV[#ARGV - 1], ARGV[#ARGV]) end

-- A revision is a time in microseconds, so it goes on rising after Redis has lost its data.
-- The step leaves room for the two changes that the clock makes: see `Availability.version`.
local function revision_after(previous)
  local time = redis.call('TIME')
  return string.format('%d', math.max(time[1] * 1000000 + time[2], (previous or 0) + 3))
end
