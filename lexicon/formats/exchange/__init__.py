"""Exports for the tools of other fields. None of these formats holds all of a sense."""
