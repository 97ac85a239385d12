"""From a description to ranked words: arrays in, arrays out."""
