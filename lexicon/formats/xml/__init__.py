"""Dictionaries in XML."""
