"""Glossaries that pair a word with its definition: StarDict, dictd, tab files, maps and Markdown."""
