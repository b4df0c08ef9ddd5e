-- The queue's rules, which the other scripts here begin with. docs/waiting-room.md gives them in words.
-- A shopper's score is a lot below 1 if they came before the opening, or else an arrival number. It never changes.
local line = KEYS[1]       -- Those who wait, by score.
local admission = KEYS[2]  -- `state`, below.
local turns = KEYS[3]      -- When each turn ends. It begins when its shopper hears of it.
local due = KEYS[4]        -- When each shopper who polls was told to ask again.
local kept = KEYS[5]       -- Those for whom a unit is kept, by score.
local kept_until = KEYS[6] -- The same, by when that ends.
local away = KEYS[7]       -- The scores of those who were passed over for not answering.
local time_left = KEYS[8]  -- What remains of turns that were interrupted.
local called = KEYS[9]     -- When each shopper was named in a roll call that they have yet to answer.
local ordering = KEYS[10]  -- "shopper:units" of each order that is being written, by when to forget it.
local moving = KEYS[11]    -- The slugs of all sales whose queues the clock must move on.

local BATCH = 500
local OFFER_SECONDS = 32  -- To hear of a turn.
local SILENT_SECONDS = 40 -- After that, a unit is kept for this long from the shopper's last request.
local ROLL_AFTER, ROLL_SECONDS = 5, 25
local SMALLEST_ROLL, LARGEST_ROLL = 20, 2000
local RATE_SECONDS = 20   -- Over which the real rate is averaged.
local KEEP_SECONDS = 24 * 60 * 60

local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6

local function number(key, field) return tonumber(redis.call('HGET', key, field)) end

local state = {
  line = math.floor(now * 1000), -- Tells this queue from one that Redis has lost.
  clock = now, credit = 1, arrivals = 0, resumed_at = 0, last_turn_ends = 0,
  stopped_at = 0,            -- Since when turns have stood still, or 0.
  serving = 0, front = -1,   -- The ticket and the score of the last shopper to reach the front for the first time.
  drawn = 0, ran_out = 0,
  roll = 0, rolled_at = 0, called = 0, absent = 0,
  let_in = 0, span = 0,      -- Admissions and seconds, both fading with time.
}
local flat, stored = redis.call('HGETALL', admission), {}
for i = 1, #flat, 2 do
  stored[flat[i]] = tonumber(flat[i + 1]) or flat[i + 1]
  state[flat[i]] = stored[flat[i]]
end

-- Callers read the snapshot a moment ago, and one who came before this may have read a newer one.
local terms = cjson.decode(ARGV[1])
if state.revision and state.revision > terms.revision and now - state.clock < 2 then
  terms = cjson.decode(state.terms)
else
  state.terms, state.revision = ARGV[1], terms.revision
end

local has_ended = terms.ends_at ~= cjson.null and now >= terms.ends_at
local is_open = now >= terms.opens_at and not (terms.paused or has_ended)
local was_down = now - state.clock > terms.outage_seconds

local function turn_clock() return state.stopped_at > 0 and state.stopped_at or now end
local units_kept = redis.call('ZCARD', kept)
local function room() return terms.available - units_kept end

local function set_turn(shopper, ends)
  redis.call('HSET', turns, shopper, ends)
  state.last_turn_ends = math.max(state.last_turn_ends, ends)
end

local function keep_unit(shopper, score, ends)
  units_kept = units_kept + redis.call('ZADD', kept, score, shopper)
  redis.call('ZADD', kept_until, ends, shopper)
end

local function release_unit(shopper)
  local score = redis.call('ZSCORE', kept, shopper)
  units_kept = units_kept - redis.call('ZREM', kept, shopper)
  redis.call('ZREM', kept_until, shopper)
  return score
end

-- Nobody comes back to a turn that is about to end.
local function remainder(ends, moment) return math.max(ends - moment, math.min(terms.turn_seconds, OFFER_SECONDS)) end

local function put_back(shopper, score)
  local ends = number(turns, shopper)
  if ends then redis.call('HSET', time_left, shopper, remainder(ends, turn_clock())) end
  redis.call('HDEL', turns, shopper)
  redis.call('ZADD', line, score, shopper)
end

local function resume()
  local all = redis.call('HGETALL', turns)
  for i = 1, #all, 2 do
    local ends = tonumber(all[i + 1])
    if ends > state.stopped_at then set_turn(all[i], now + remainder(ends, state.stopped_at)) end
  end
  for _, shopper in ipairs(redis.call('ZRANGE', kept, 0, -1)) do
    local ends = math.min(number(turns, shopper) or math.huge, math.max(now, number(due, shopper) or 0) + SILENT_SECONDS)
    redis.call('ZADD', kept_until, ends, shopper)
  end
  state.stopped_at, state.resumed_at = 0, now
end

local function release_unclaimed_units()
  for _, shopper in ipairs(redis.call('ZRANGEBYSCORE', kept_until, '-inf', now, 'LIMIT', 0, BATCH)) do
    local score = release_unit(shopper)
    if (number(turns, shopper) or math.huge) > now then
      redis.call('HSET', away, shopper, score)
      state.absent = state.absent + 1
    end
  end
end

local function earn_credit()
  local elapsed = math.max(0, now - math.max(state.clock, terms.opens_at))
  -- The pace changed at some unknown moment since the last call, so the slower one counts.
  local pace = (is_open and not was_down) and math.min(terms.rate, state.pace or 0) or 0
  -- Time in which nobody could be let in earns enough for the first in line to go at once, and no more.
  state.credit = pace > 0 and state.credit + elapsed * pace or math.min(1, state.credit + elapsed * terms.rate)
  local fading = math.exp(-elapsed / RATE_SECONDS)
  state.let_in, state.span = state.let_in * fading, state.span * fading + RATE_SECONDS * (1 - fading)
end

-- Units have gone since they were kept, so the last to be let in wait again, at the front.
local function take_back_turns()
  if room() >= 0 then return end
  -- An order may be in the stock's count already, and not yet have ended its turn.
  for _ = 1, math.min(BATCH, -room() - redis.call('ZCOUNT', ordering, now, '+inf')) do
    local shopper = redis.call('ZRANGE', kept, -1, -1)[1]
    put_back(shopper, release_unit(shopper))
  end
end

local function admit()
  for _ = 1, BATCH do
    if room() <= 0 or (state.credit < 1 and redis.call('EXISTS', time_left) == 0) then return end
    local shopper, score = unpack(redis.call('ZRANGE', line, 0, 0, 'WITHSCORES'))
    local cost = shopper and 1 - redis.call('HEXISTS', time_left, shopper)
    if not shopper or state.credit < cost then return end

    redis.call('ZREM', line, shopper)
    if tonumber(score) > state.front then state.serving, state.front = state.serving + 1, tonumber(score) end
    local called_at, due_at = number(called, shopper), number(due, shopper) or 0
    redis.call('HDEL', called, shopper)
    if called_at and now > math.max(called_at, due_at, state.resumed_at) + ROLL_SECONDS then
      redis.call('HSET', away, shopper, score)
      state.absent = state.absent + 1
    else
      keep_unit(shopper, score, math.max(now, due_at) + OFFER_SECONDS)
      state.credit, state.let_in = state.credit - cost, state.let_in + 1
    end
  end
end

local function put_back_count() return redis.call('ZCOUNT', line, '-inf', state.front) end

-- While one closed page holds up the line, find out which of the next are closed too, and so wait for them all at once.
-- Each call is four times as long as the number who were absent since the last, so many closed pages clear quickly.
local function call_the_roll()
  if now - state.rolled_at < OFFER_SECONDS - 2 or terms.available == 0 or room() > 0 then return end
  local is_held_up, late = false, now + OFFER_SECONDS - ROLL_AFTER
  for _, shopper in ipairs(redis.call('ZRANGEBYSCORE', kept_until, '-inf', late, 'LIMIT', 0, 20)) do
    is_held_up = is_held_up or redis.call('HEXISTS', turns, shopper) == 0
  end
  if not is_held_up then return end
  local next_up = redis.call('ZRANGE', line, 0, math.min(math.max(4 * state.absent, SMALLEST_ROLL), LARGEST_ROLL) - 1)
  for _, shopper in ipairs(next_up) do redis.call('HSETNX', called, shopper, now) end
  state.called = math.max(state.called, state.serving + #next_up - put_back_count())
  state.roll, state.rolled_at, state.absent = state.roll + 1, now, 0
end

local function move_on()
  take_back_turns()
  if is_open then
    admit()
    call_the_roll()
  end
end

-- The keys are kept for a day after the sale was last `in_use`.
local function save(in_use)
  local crowd = redis.call('ZCARD', line)
  state.clock, state.pace = now, (terms.paused or has_ended or room() <= 0) and 0 or terms.rate
  -- None is saved up for people or units that are not here.
  state.credit = math.min(state.credit, math.max(1, math.min(crowd, room())))
  local fields = {}
  for name, value in pairs(state) do
    if value ~= stored[name] then
      fields[#fields + 1] = name
      fields[#fields + 1] = value
    end
  end
  if #fields > 0 then redis.call('HSET', admission, unpack(fields)) end

  local expires_at = math.ceil(math.max(now, terms.opens_at)) + KEEP_SECONDS
  for i = 1, #KEYS - 1 do
    if in_use then redis.call('EXPIREAT', KEYS[i], expires_at) end
  end
  local is_busy = crowd > 0 or units_kept > 0 or state.last_turn_ends > turn_clock()
  if is_busy and not has_ended then redis.call('SADD', moving, terms.slug) end
  return is_busy and not has_ended
end

-- Bring the queue up to the present, short of letting anyone in.
if state.stopped_at == 0 and (was_down or not is_open) then state.stopped_at = was_down and state.clock or now end
if is_open and state.stopped_at > 0 then resume() end
if is_open and units_kept > 0 then release_unclaimed_units() end
if is_open and terms.available == 0 then state.ran_out = 1 end
if now >= terms.opens_at then
  state.drawn = 1
elseif state.drawn == 1 and redis.call('EXISTS', line, kept, away) == 0 then -- Staff have put the opening off.
  state.drawn, state.front = 0, -1
end
earn_credit()
