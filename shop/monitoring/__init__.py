"""Logs and metrics. They watch the rest of the site, which works without them."""
