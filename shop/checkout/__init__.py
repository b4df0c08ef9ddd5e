"""Placing an order. Start at `placing.py`."""
