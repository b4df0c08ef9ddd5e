"""What Gunicorn lacks for a node that is deployed mid-sale. See docs/operating.md."""
