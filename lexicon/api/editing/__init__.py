"""Changing a dictionary: imports, links and single senses."""
