-- Takes one request from every allowance, or from none (the generic cell rate algorithm).
-- A key holds the time at which its allowance is whole again, and expires then. Times are microseconds.
-- `requests` is 1 to take or -1 to give back, and `terms` has "count/seconds" for each key.
-- Returns 0, or the whole seconds until the request would pass.
local function spend(keys, terms, requests, now)
    local owed, wait = {}, 0
    for count, seconds in string.gmatch(terms, "(%d+)/(%d+)") do
        local i, period = #owed + 1, seconds * 1e6
        local whole_at = tonumber(redis.call("GET", keys[i])) or now
        owed[i] = math.max(whole_at - now, 0) + requests * math.floor(period / count)
        wait = math.max(wait, owed[i] - period)
    end
    if wait > 0 then
        return math.ceil(wait / 1e6)
    end

    for i, key in ipairs(keys) do
        redis.call("SET", key, now + owed[i], "PX", math.max(math.ceil(owed[i] / 1e3), 1))
    end
    return 0
end
