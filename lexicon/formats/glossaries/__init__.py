"""Glossaries that pair a word with its definition: StarDict, tab files, JSON and YAML maps, Markdown."""
