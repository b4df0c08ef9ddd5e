"""Tests that pass only in a copy where a recipe has been followed. Their names keep pytest from finding them here."""
