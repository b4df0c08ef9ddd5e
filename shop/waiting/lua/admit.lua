-- Bring admission up to the present. Nothing ticks: whoever comes next lets in all whose time has come.
local line = KEYS[1]  -- Those who wait, sorted: a lot below 1 if they came before the opening, else an arrival number.
local admission = KEYS[2]  -- clock, pace, credit, arrivals, ran_out.
local turns = KEYS[3] -- When each admitted shopper's turn ends.
local due = KEYS[4]   -- When each waiting shopper was told to ask again.
local terms = cjson.decode(ARGV[1])

local BATCH = 200       -- Admissions in one call. The rest of the credit is left for the next.
local OFFER_SECONDS = 5 -- Once stock has run out, each returned unit lets in one shopper this often.
local KEEP_SECONDS = 24 * 60 * 60

local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6

local function number(key, field) return tonumber(redis.call('HGET', key, field)) end

-- Admissions a second, from the opening on.
local pace = terms.stopped and 0 or terms.rate
if terms.available == 0 and now >= terms.opens_at then redis.call('HSET', admission, 'ran_out', 1) end
if number(admission, 'ran_out') then pace = math.min(pace, terms.available / OFFER_SECONDS) end

local function earn_credit()
  local elapsed = math.max(0, now - math.max(number(admission, 'clock') or now, terms.opens_at))
  local credit = number(admission, 'credit') or 1
  -- The pace changed at some unknown moment since the last call, so the slower one counts.
  local earning = math.min(pace, number(admission, 'pace') or pace)
  if earning > 0 then return credit + elapsed * earning end
  return math.min(1, credit + elapsed * terms.rate) -- Enough for the first in line to go at once, and no more.
end

local function admit(credit)
  local count = math.min(math.floor(credit), BATCH)
  if count > 0 and pace > 0 and now >= terms.opens_at then
    local admitted = redis.call('ZPOPMIN', line, count)
    for i = 1, #admitted, 2 do
      local shopper = admitted[i]
      -- The turn runs from when they will hear of it, so that nobody misses it for asking as told.
      redis.call('HSET', turns, shopper, math.max(now, number(due, shopper) or 0) + terms.turn_seconds)
      redis.call('HDEL', due, shopper)
      credit = credit - 1
    end
  end
  credit = math.min(credit, math.max(1, redis.call('ZCARD', line))) -- None is saved up for people who are not here.
  redis.call('HSET', admission, 'clock', now, 'pace', pace, 'credit', credit)
  return credit
end

local function keep_keys()
  local expires_at = math.ceil(math.max(now, terms.opens_at)) + KEEP_SECONDS
  for _, key in ipairs(KEYS) do redis.call('EXPIREAT', key, expires_at) end
end

local credit = admit(earn_credit())
