"""Changing a dictionary, in the caller's transaction."""
