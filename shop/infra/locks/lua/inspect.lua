-- Returns {id, token, milliseconds held, milliseconds left, waiters}, or nothing if the lock is free.
local id, token, since = unpack(redis.call('HMGET', holder, 'id', 'token', 'since'))

if not id then return nil end
return {id, token, now_ms - since, redis.call('PTTL', holder), redis.call('ZCARD', queue)}
