"""A sale's terms and stock as kept in Redis, so that most answers need no SQL. Start at `reading.py`."""
