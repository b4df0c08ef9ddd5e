"""Many small sales on one shop, under random faults, checked against what each client was told. See docs/drills.md."""
