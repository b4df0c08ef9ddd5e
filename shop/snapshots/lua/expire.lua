-- Make the snapshot unusable, and turn away any rebuild that began before now.
local snapshot, rebuilding = KEYS[1], KEYS[3]

redis.call('DEL', rebuilding)
if redis.call('EXISTS', snapshot) == 1 then
  local time = redis.call('TIME')
  redis.call('HDEL', snapshot, 'taken_at')
  redis.call('HSET', snapshot, 'turn', string.format('%d%06d', time[1], time[2]))
end
announce()
