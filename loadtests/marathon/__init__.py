"""Many small sales on one shop, under random faults, checked against what each client was told.

See docs/load-testing.md. Making a sale, changing its web address and withdrawing an offer call the shop's functions
directly. Everything else goes over HTTP.
"""
