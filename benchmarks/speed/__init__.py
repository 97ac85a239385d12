"""The time and memory of each feature, beside other programs."""
