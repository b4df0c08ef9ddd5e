-- Put before each of the other scripts. All keys of a lock are in one Cluster slot.
local holder = KEYS[1]   -- hash: id, token, since. Its expiry is the lease.
local queue = KEYS[2]    -- sorted set: the ids that wait, by time of arrival
local waiters = KEYS[3]  -- hash: id -> "<give up on it at> <time to claim> <is it listening> <ticket> <channel>"
local counter = KEYS[4]  -- the last fencing token

local clock = redis.call('TIME')
local now_us = clock[1] * 1000000 + clock[2]
local now_ms = math.floor(now_us / 1000)

-- Lua would write a large number as 1.8e+15.
local function digits(number)
  return string.format('%d', number)
end

-- Tokens never fall behind the clock, so the counter can go once the clock is an hour past it.
local function set_counter(token)
  redis.call('SET', counter, token, 'PXAT', digits(token / 1000 + 3600000))
end

local function next_token()
  local token = digits(now_us)
  if tonumber(redis.call('GET', counter) or 0) >= now_us then
    redis.call('INCR', counter)
    token = redis.call('GET', counter)  -- As text, which is exact beyond 2^53.
  end
  set_counter(token)
  return token
end

local function grant(id, token, lease)
  redis.call('HSET', holder, 'id', id, 'token', token, 'since', digits(now_ms))
  redis.call('PEXPIRE', holder, lease)
end

local function leave_queue(id)
  redis.call('ZREM', queue, id)
  redis.call('HDEL', waiters, id)
end

-- Give a free lock to the first live waiter ahead of the caller. Returns whether there was one.
local function hand_over(caller)
  while true do
    local id = redis.call('ZRANGE', queue, 0, 0)[1]
    if not id or id == caller then return false end
    local entry = redis.call('HGET', waiters, id) or ''
    local alive_until, time_to_claim, listening, ticket, channel = string.match(entry, '(%d+) (%d+) (%d) (%d+) (.+)')
    leave_queue(id)
    if alive_until and tonumber(alive_until) > now_ms then
      local token = next_token()
      -- If it was listening and nobody hears, its process has died.
      if redis.call('PUBLISH', channel, ticket .. ' ' .. token) > 0 or listening == '0' then
        grant(id, token, time_to_claim)
        return true
      end
    end
  end
end
