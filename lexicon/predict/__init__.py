"""Predicting the vector of a gloss. Arrays in, arrays out."""
