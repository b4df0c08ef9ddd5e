"""Stripe Checkout, through the official SDK."""
