-- End all that this id has: the lock, or a place in the queue. Returns 1 if it held the lock.
local id = ARGV[1]

if redis.call('HGET', holder, 'id') ~= id then
  leave_queue(id)
  return 0
end
redis.call('DEL', holder)
hand_over()
return 1
