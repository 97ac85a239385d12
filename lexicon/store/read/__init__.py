"""Reading one revision of a dictionary. Rows become records here."""
