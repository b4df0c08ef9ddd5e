-- Where one shopper stands. It follows admit.lua. With a lot, a shopper who has no place joins.
local shopper, lot = ARGV[2], tonumber(ARGV[3])

local IDLE_SECONDS = 10 -- The longest between asks, unless the size of the crowd calls for more.

local function turn_left() return (number(turns, shopper) or 0) - now end

local function join()
  if turn_left() > 0 or redis.call('ZSCORE', line, shopper) then return end
  redis.call('HDEL', turns, shopper)
  redis.call('ZADD', line, now < terms.opens_at and lot or redis.call('HINCRBY', admission, 'arrivals', 1), shopper)
  admit(credit)
end

local function ask_again_in(position, crowd)
  -- Summed over the line, one ask in each of these intervals comes to `asks_per_second`. The front asks most often.
  local share = 2 * math.sqrt(position * crowd) / terms.asks_per_second
  local until_open = terms.opens_at - now
  if until_open <= 0 then return math.max(share, math.min(position / terms.rate / 10, IDLE_SECONDS)) end
  -- The last ask before the opening is timed by the draw: the front comes back first, and nobody needs to reload.
  local interval = math.max(crowd / terms.asks_per_second, IDLE_SECONDS)
  return until_open > interval and interval or until_open + share
end

local function standing()
  local left = math.min(turn_left(), terms.turn_seconds)
  if left > 0 then
    redis.call('HSET', turns, shopper, now + left) -- They may have heard of it sooner than was due.
    return {state = 'admitted', position = 0, turn_left = math.ceil(left)}
  end
  local rank = redis.call('ZRANK', line, shopper)
  if not rank then return {state = number(turns, shopper) and 'turn_over' or 'outside'} end

  local position, crowd = rank + 1, redis.call('ZCARD', line)
  local place = {state = 'waiting', crowd = crowd, retry_after = math.ceil(ask_again_in(position, crowd))}
  redis.call('HSET', due, shopper, math.max(now + place.retry_after, number(due, shopper) or 0))
  if now >= terms.opens_at then
    place.position = position
    if pace > 0 then place.estimate = math.ceil(math.max(0, position - credit) / pace) end
  end
  return place
end

if lot then join() end
local place = standing()
keep_keys()
return cjson.encode(place)
