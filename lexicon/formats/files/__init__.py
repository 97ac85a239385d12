"""Bytes in and out: finding, unpacking and decoding sources, and writing a file whole."""
