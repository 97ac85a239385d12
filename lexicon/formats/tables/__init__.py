"""Dictionaries with a row for each sense: CSV, TSV and workbooks."""
