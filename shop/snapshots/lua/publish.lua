-- Levels arrive from many processes in any order, and an older one never replaces a newer one.
local snapshot, seen_keys = KEYS[1], KEYS[2]
local key, levels = ARGV[1], cjson.decode(ARGV[2])

if key ~= '' then redis.call('SADD', seen_keys, key) end
if redis.call('EXISTS', snapshot) == 0 then return end

local function version(level) return tonumber(string.match(level, '%d+')) end

local changed = false
for name, level in pairs(levels) do
  local stored = redis.call('HGET', snapshot, name)
  if not stored or version(level) > version(stored) then
    redis.call('HSET', snapshot, name, level)
    changed = true
  end
end

if changed then
  redis.call('HSET', snapshot, 'revision', revision_after(redis.call('HGET', snapshot, 'revision')))
  announce()
end
