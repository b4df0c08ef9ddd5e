"""A hosting platform's web process: NGINX on PORT, before a web node and a live node. See docs/platform.md."""
