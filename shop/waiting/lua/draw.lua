-- The lots from ARGV[2] up to ARGV[3] that have not yet reached the front, and the ticket of the first.
if state.drawn == 0 then return false end
local from = state.front >= tonumber(ARGV[2]) and string.format('(%.17g', state.front) or ARGV[2]
local found, lots = redis.call('ZRANGEBYSCORE', line, from, '(' .. ARGV[3], 'WITHSCORES'), {}
for i = 2, #found, 2 do lots[#lots + 1] = found[i] end
local first = found[1] and state.serving + redis.call('ZRANK', line, found[1]) + 1 - put_back_count() or 0
save(true)
return {state.line, first, lots}
