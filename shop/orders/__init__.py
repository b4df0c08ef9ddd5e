"""An order and its life after checkout."""
