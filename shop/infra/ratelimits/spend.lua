local clock = redis.call("TIME")
return spend(KEYS, ARGV[1], ARGV[2], clock[1] * 1e6 + clock[2])
