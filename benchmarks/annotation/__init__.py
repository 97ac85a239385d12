"""Annotation: finding terms, and choosing senses."""
