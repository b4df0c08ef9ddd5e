-- Replace the snapshot with one read from PostgreSQL, keeping any newer level that was published meanwhile.
local snapshot, seen_keys, failed = KEYS[1], KEYS[2], KEYS[4]
local started, keep_seconds = ARGV[1], ARGV[2]
local fields, levels_before, new_keys = cjson.decode(ARGV[3]), cjson.decode(ARGV[4]), cjson.decode(ARGV[5])

-- A later rebuild has finished, the sale has changed, or Redis has lost the keys that this one adds to.
local wanted = tonumber(redis.call('HGET', snapshot, 'turn'))
if not wanted or wanted > tonumber(started) then return end

local function version(level) return tonumber(string.match(level, '%d+')) end

for name, value in pairs(fields) do
  local stored = string.sub(name, 1, 6) == 'level:' and redis.call('HGET', snapshot, name)
  -- A higher version that was there before the query is not newer: the database has been restored.
  if stored and stored ~= levels_before[name] and version(stored) > version(value) then fields[name] = stored end
end

local function has_changed()
  local count = 3 -- turn, taken_at and revision. An expired snapshot lacks one, and so always counts as changed.
  for name, value in pairs(fields) do
    if name ~= 'marked_until' and redis.call('HGET', snapshot, name) ~= value then return true end
    count = count + 1
  end
  return count ~= redis.call('HLEN', snapshot)
end

local revision = redis.call('HGET', snapshot, 'revision')
if not revision or has_changed() then
  revision = revision_after(revision)
  announce()
end

redis.call('DEL', snapshot, failed)
redis.call('HSET', snapshot, 'turn', started, 'taken_at', started, 'revision', revision)
for name, value in pairs(fields) do redis.call('HSET', snapshot, name, value) end
for _, key in ipairs(new_keys) do redis.call('SADD', seen_keys, key) end
redis.call('EXPIRE', snapshot, keep_seconds)
redis.call('EXPIRE', seen_keys, keep_seconds + 60)
-- The sale has left this address. Expiring millions of keys would block Redis, and this does not.
if fields.sale == '' then redis.call('UNLINK', seen_keys) end
