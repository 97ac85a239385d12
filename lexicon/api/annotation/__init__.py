"""Annotating texts."""
