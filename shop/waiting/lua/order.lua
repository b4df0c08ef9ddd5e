-- Around the writing of an order. It may take only units that are not kept for someone ahead.
local shopper, units, step = ARGV[2], tonumber(ARGV[3]), ARGV[4]
local entry = shopper .. ':' .. units

local WRITE_SECONDS = 10 -- Then its node is taken to be dead.

local function begin()
  move_on()
  if (number(turns, shopper) or 0) <= turn_clock() then return 'no_turn' end
  redis.call('ZREMRANGEBYSCORE', ordering, '-inf', now)
  local in_flight, unkept = 0, 0
  for _, other in ipairs(redis.call('ZRANGE', ordering, 0, -1)) do
    local whose, count = string.match(other, '(%d+):(%d+)')
    if whose ~= shopper then
      in_flight = in_flight + count
      unkept = unkept + count - (redis.call('ZSCORE', kept, whose) and 1 or 0)
    end
  end
  local rank = redis.call('ZRANK', kept, shopper)
  local is_their_own = rank and units == 1 and unkept == 0
  if is_their_own or units <= terms.available - (rank or units_kept) - in_flight then
    redis.call('ZADD', ordering, now + WRITE_SECONDS, entry)
    return 'go'
  end
  return in_flight > 0 and 'wait' or 'kept_for_others'
end

local function finish()
  redis.call('ZREM', ordering, entry)
  if step == 'placed' then -- The turn runs on, but no more is kept for it.
    release_unit(shopper)
    redis.call('ZREM', line, shopper)
    redis.call('HDEL', away, shopper)
    redis.call('HDEL', time_left, shopper)
  end
  move_on()
  return step
end

local answer = step == 'begin' and begin() or finish()
save(true)
return answer
