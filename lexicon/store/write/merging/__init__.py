"""Updating a dictionary from a source, or from an edited export."""
