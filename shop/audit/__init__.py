"""Recount from the rows, and say where stock, limits or money do not add up."""
