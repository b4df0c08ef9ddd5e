"""A stand-in for a payment provider: a service of its own that knows the shop only through HTTP."""
