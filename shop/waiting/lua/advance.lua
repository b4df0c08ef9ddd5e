-- Let in those whose time has come, and say how the queue stands.
move_on()
if not save(terms.unsold > 0 and not has_ended) then redis.call('SREM', moving, terms.slug) end
return cjson.encode({
  line = state.line, serving = state.serving, back = put_back_count(), called = state.called, roll = state.roll,
  crowd = redis.call('ZCARD', line), draws = state.drawn == 0, all_kept = terms.available > 0 and room() <= 0,
  real_rate = state.let_in / math.max(state.span, 1),
})
