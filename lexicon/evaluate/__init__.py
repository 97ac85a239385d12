"""Scoring predictions. Arrays in, arrays out."""
