-- Answer with the snapshot, with the duty to rebuild it, or with nothing while another reader rebuilds it.
local snapshot, seen_keys, rebuilding, failed, queue = unpack(KEYS)
local rebuild_every_ms, usable_for_ms, key = ARGV[1], tonumber(ARGV[2]), ARGV[3]

local time = redis.call('TIME')
local now = string.format('%d%06d', time[1], time[2])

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

local taken_at = redis.call('HGET', snapshot, 'taken_at')
if not taken_at or now - taken_at > usable_for_ms * 1000 then
  return redis.call('EXISTS', failed) == 1 and '{"failed": true}' or 'null'
end

local fields = {}
if #ARGV == 3 or not string.find(redis.call('HGET', snapshot, 'sale'), '"queue_rate":null', 1, true) then
  fields = all_fields()
  fields.queue = redis.call('GET', queue) or nil
else
  local names = {'sale', 'revision', 'keys_missing', unpack(ARGV, 4)}
  for i, value in ipairs(redis.call('HMGET', snapshot, unpack(names))) do fields[names[i]] = value or nil end
end
return cjson.encode({fields = fields, seen = redis.call('SISMEMBER', seen_keys, key) == 1})
