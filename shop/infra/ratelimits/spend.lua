-- Takes one request from every allowance, or from none (the generic cell rate algorithm).
-- A key holds the time at which its allowance is whole again, and expires then. Times are microseconds.
-- ARGV: 1 to take or -1 to give back, then each key's count and seconds.
-- Returns 0, or the whole seconds until the request would pass.
local clock = redis.call("TIME")
local now = clock[1] * 1e6 + clock[2]
local owed, wait = {}, 0

for i, key in ipairs(KEYS) do
    local period = ARGV[2 * i + 1] * 1e6
    local whole_at = tonumber(redis.call("GET", key)) or now
    owed[i] = math.max(whole_at - now, 0) + ARGV[1] * math.floor(period / ARGV[2 * i])
    wait = math.max(wait, owed[i] - period)
end
if wait > 0 then
    return math.ceil(wait / 1e6)
end

for i, key in ipairs(KEYS) do
    redis.call("SET", key, now + owed[i], "PX", math.max(math.ceil(owed[i] / 1e3), 1))
end
return 0
