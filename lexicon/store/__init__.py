"""The schema, the importer and the query layer: the only room that speaks SQL."""
