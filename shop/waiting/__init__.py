"""The waiting room. Start at `room.py`; the manual is docs/waiting-room.md."""
