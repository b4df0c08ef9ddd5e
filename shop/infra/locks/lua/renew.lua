-- Returns 1 if this id holds the lock. It never creates a key, so it cannot undo a release.
local id, lease = unpack(ARGV)

if redis.call('HGET', holder, 'id') ~= id then return 0 end
return redis.call('PEXPIRE', holder, lease)
