"""Sales, and the offers in them."""
