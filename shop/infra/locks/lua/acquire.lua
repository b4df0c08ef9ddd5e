-- Take the lock, claim one that was handed over, or keep a place in the queue. Safe to repeat.
-- Returns the token, or {place in the queue, milliseconds left of the holder's lease}.
local id, lease, patience, place, listening, ticket, channel = unpack(ARGV)

local current = redis.call('HGET', holder, 'id')
if current == id then
  redis.call('PEXPIRE', holder, lease)
  return redis.call('HGET', holder, 'token')
end

-- A waiter that was skipped while it was slow comes back to the place it had.
if place ~= '' then
  redis.call('ZADD', queue, place, id)
end

if not current and not hand_over(id) then
  if place ~= '' then leave_queue(id) end
  local token = next_token()
  grant(id, token, lease)
  return token
end

if patience == '0' then
  leave_queue(id)
else
  if place == '' then
    place = digits(now_us)
    redis.call('ZADD', queue, place, id)
  end
  local time_to_claim = digits(math.min(tonumber(lease), tonumber(patience)))
  local entry = {digits(now_ms + patience), time_to_claim, listening, ticket, channel}
  redis.call('HSET', waiters, id, table.concat(entry, ' '))
  redis.call('PEXPIRE', queue, 2 * patience)
  redis.call('PEXPIRE', waiters, 2 * patience)
end
return {place, redis.call('PTTL', holder)}
