"""Sales that need an access code or an invitation. Start at `granting.py`."""
