"""A sale's control room: what it shows, and what staff can do there."""
