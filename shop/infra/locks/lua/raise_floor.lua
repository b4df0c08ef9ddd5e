-- Compared as text, which is exact beyond 2^53.
local floor, last = ARGV[1], redis.call('GET', counter) or ''

if #floor > #last or (#floor == #last and floor > last) then
  set_counter(floor)
end
