-- Answer with the snapshot, with the duty to rebuild it, or with nothing while another reader rebuilds it.
-- First it spends the caller's rate limits, whose keys come last.
local snapshot, seen_keys, rebuilding, failed, queue = unpack(KEYS)
local rebuild_every_ms, usable_for_ms, limits, key, is_ordering, skus = unpack(cjson.decode(ARGV[1]))

local time = redis.call('TIME')
local now = string.format('%d%06d', time[1], time[2])

local wait = spend({unpack(KEYS, 6)}, limits, 1, tonumber(now))
if wait > 0 then return cjson.encode({wait = wait}) end

local function all_fields()
  local fields, flat = {}, redis.call('HGETALL', snapshot)
  for i = 1, #flat, 2 do fields[flat[i]] = flat[i + 1] end
  return fields
end

if redis.call('SET', rebuilding, now, 'NX', 'PX', rebuild_every_ms) then
  -- `turn` names the oldest rebuild whose result is still wanted. It starts afresh if the clock has stepped back.
  local wanted = tonumber(redis.call('HGET', snapshot, 'turn'))
  if not wanted or wanted > tonumber(now) then redis.call('HSET', snapshot, 'turn', now) end
  if redis.call('TTL', snapshot) < 0 then redis.call('EXPIRE', snapshot, 60) end
  return cjson.encode({rebuild = now, fields = all_fields()})
end

local names, fields = {'taken_at', 'sale', 'revision', 'keys_missing', 'selling'}, {}
for _, sku in ipairs(skus) do
  names[#names + 1] = 'offer:' .. sku
  names[#names + 1] = 'level:' .. sku
end
for i, value in ipairs(redis.call('HMGET', snapshot, unpack(names))) do fields[names[i]] = value or nil end
if not fields.taken_at or now - fields.taken_at > usable_for_ms * 1000 then
  return redis.call('EXISTS', failed) == 1 and '{"failed": true}' or 'null'
end

if #skus == 0 or not string.find(fields.sale, '"queue_rate":null', 1, true) then
  fields = all_fields()
  fields.queue = redis.call('GET', queue) or nil
end

-- An order that will probably be written has its key remembered now, and so needs no round trip for that.
local remembers = is_ordering and #skus > 0 and fields.selling ~= nil
for _, sku in ipairs(skus) do remembers = remembers and string.find(fields['level:' .. sku] or '', '^%d+ [1-9]') ~= nil end
local seen = key ~= '' and redis.call(remembers and 'SADD' or 'SISMEMBER', seen_keys, key) == (remembers and 0 or 1)
return cjson.encode({fields = fields, seen = seen, remembered = remembers})
