-- Where one shopper stands. With a lot, a shopper who has no place joins.
local shopper, lot, polls = ARGV[2], tonumber(ARGV[3]), ARGV[4] == '1'

local IDLE_SECONDS = 10 -- The longest between asks, unless the size of the crowd calls for more.

local function turn_left() return (number(turns, shopper) or 0) - turn_clock() end

local function come_back()
  redis.call('HDEL', called, shopper)
  local score = redis.call('HGET', away, shopper)
  if not score then return end
  redis.call('HDEL', away, shopper)
  if turn_left() > 0 and room() > redis.call('ZCOUNT', line, '-inf', score) then
    keep_unit(shopper, score, now)
  elseif turn_left() > 0 or not number(turns, shopper) then
    put_back(shopper, score)
  end
end

local function join()
  if turn_left() > 0 or redis.call('ZSCORE', line, shopper) or redis.call('ZSCORE', kept, shopper) then return end
  redis.call('HDEL', turns, shopper)
  if state.drawn == 1 then state.arrivals = state.arrivals + 1 end
  redis.call('ZADD', line, state.drawn == 1 and state.arrivals or lot, shopper)
end

local function hear_of_turn()
  if not number(turns, shopper) then
    local seconds = number(time_left, shopper) or terms.turn_seconds
    set_turn(shopper, turn_clock() + math.max(seconds, state.ran_out * OFFER_SECONDS))
    redis.call('HDEL', time_left, shopper)
    redis.call('HDEL', due, shopper)
  end
  redis.call('ZADD', kept_until, now + math.min(turn_left(), SILENT_SECONDS), shopper)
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
  if redis.call('ZSCORE', kept, shopper) then hear_of_turn() end
  -- Less a hair, or rounding would make 120 s into 121.
  if turn_left() > 0 then return {state = 'admitted', position = 0, turn_left = math.ceil(turn_left() - 1e-4)} end
  local rank = redis.call('ZRANK', line, shopper)
  if not rank then return {state = number(turns, shopper) and 'turn_over' or 'outside'} end

  local position, crowd, score = rank + 1, redis.call('ZCARD', line), redis.call('ZSCORE', line, shopper)
  local place = {state = 'waiting', crowd = crowd, line = state.line, roll = state.roll}
  if polls then
    place.retry_after = math.ceil(ask_again_in(position, crowd))
    redis.call('HSET', due, shopper, math.max(now + place.retry_after, number(due, shopper) or 0))
  end
  if state.drawn == 0 then
    place.lot = score
    return place
  end
  place.position = position
  if tonumber(score) > state.front then place.ticket = state.serving + position - put_back_count() end
  if is_open and room() > 0 then place.estimate = math.ceil(math.max(0, position - state.credit) / terms.rate) end
  return place
end

come_back()
if lot then
  move_on() -- First, or a newcomer to an empty line would get the credit of the time in which it was empty.
  state.credit = math.min(state.credit, math.max(1, redis.call('ZCARD', line)))
  join()
end
move_on()
local place = standing()
save(not place.crowd or place.crowd < 100 or terms.unsold == 0) -- In a crowd, the clock sees to that.
return cjson.encode(place)
