"""Raffles and waiting lists: people in line for an offer. Start at `entering.py`, and then `advancing.py`."""
