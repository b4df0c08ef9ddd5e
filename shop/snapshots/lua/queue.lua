-- How the sale's waiting room stands. It has a key of its own, since a rebuild replaces the whole snapshot.
local snapshot, queue = KEYS[1], KEYS[5]

redis.call('SET', queue, ARGV[1], 'EX', ARGV[2])
if redis.call('EXISTS', snapshot) == 1 then
  redis.call('HSET', snapshot, 'revision', revision_after(redis.call('HGET', snapshot, 'revision')))
  announce()
end
